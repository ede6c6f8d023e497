import { config } from 'zod';

// zod would compile each object's schema at its first use, which costs a program's start more than
// it ever saves. It must be told before any schema is made, so each program imports this first.
config({ jitless: true });
