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

/** A root, as against one of its profiles. */
export const isRoot = ({ name, sample }: Home): boolean => sample || name === 'default';

/** What a list of homes calls one. Only a lone root in a `.hermes` is "default"; others go by their folders. */
export function homeLabel(home: Home, among: Home[]): string {
  const tail = ({ path }: Home, parts: number): string => path.split(/[/\\]/).slice(-parts).join('/');
  const alone = among.filter(isRoot).length <= 1;
  const short = (each: Home): string => {
    if (each.name !== 'default') return each.name;
    if (!/^\.?hermes$/.test(tail(each, 1))) return tail(each, 1);
    return alone ? each.name : tail(each, 2);
  };
  const alike = among.filter((each) => short(each) === short(home));
  return alike.length > 1 ? tail(home, isRoot(home) ? 2 : 3) : short(home);
}
