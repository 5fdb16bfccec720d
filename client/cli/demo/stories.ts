import { megaportStories } from './megaport.ts';
import { aciStories } from './aci.ts';
import type { Story } from './story.ts';

export const stories: Story[] = [...megaportStories, ...aciStories];
