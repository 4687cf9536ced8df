import type { Slot } from '../../shared/reflex/slots.ts';

const VERBS = 'send log add book order check bill file move plan'.split(' ');
const KINDS = 'daily spare urgent local large draft shared second annual small'.split(' ');
const THINGS = 'invoice parcel ticket report order lesson backup permit sample survey'.split(' ');
const slots: Record<string, Slot> = {
  who: { type: 'text', form: 'name', max_words: 6, seen: ['Acme Tiles', "O'Neill & Sons"] },
  n: { type: 'number', max: 5000 },
};

/** 1,000 reflexes of five phrasings each, which share most of their words. */
export const reflexes = VERBS.flatMap((verb) =>
  KINDS.flatMap((kind) =>
    THINGS.map((thing) => {
      const what = `${kind} ${thing}`;
      const requests = [
        `${verb} a ${what} for {{who}}, {{n}}`,
        `${verb} {{who}} {{n}} as ${what}`,
        `{{who}} needs {{n}}, ${verb} the ${what}`,
        `${what} to ${verb}: {{who}} {{n}}`,
        `can you ${verb} {{n}} ${what} for {{who}}?`,
      ];
      return {
        file: { name: `${verb}-${kind}-${thing}`, when: { requests, scope: { person: 'owner' } }, slots },
      };
    }),
  ),
);

/** A request for each phrasing. */
export const known = reflexes.flatMap(({ file }) =>
  file.when.requests.map((text) => text.replace('{{who}}', "O'Neill & Sons").replace('{{n}}', '120')),
);
