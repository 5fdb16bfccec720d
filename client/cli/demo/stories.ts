import { megaportStories } from './megaport.ts';
import type { Story } from './story.ts';

export const stories: Story[] = [...megaportStories];
