import { z } from 'zod';

// zod would otherwise try to compile its schemas, which the content security policy forbids.
z.config({ jitless: true });
