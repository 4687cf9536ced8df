import fc from 'fast-check';
import { restartCount } from './episode.ts';

restartCount();
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 1) });
