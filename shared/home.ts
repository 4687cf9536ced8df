import { z } from 'zod';

/** One Hermes home or profile. Homes never share data. */
export const Home = z.object({
  /** The profile's name; `default` for the root. */
  name: z.string(),
  path: z.string(),
  /** True for the sample home that the desk unpacks for itself. */
  sample: z.boolean(),
});
export type Home = z.infer<typeof Home>;
