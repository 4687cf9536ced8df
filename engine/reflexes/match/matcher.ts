import { groupBy } from '../../../shared/group-by.ts';
import type { Reason } from '../../../shared/reason.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../shared/reflex/slots.ts';
import { type FitContext, fitTemplate, type TemplateFit } from './fitting.ts';
import { qualifierReason, qualifiersIn } from './lexicon.ts';
import { indexByLiteral } from './literal-index.ts';
import type { WithSlots } from './new-values.ts';
import { type ParsedRequest, readRequest } from './request.ts';
import { parseTemplate, type Template } from './template.ts';
import { wordsOf } from './tokens.ts';

/** A person's request that is longer than this goes to the model unread. A cron prompt may be any length. */
export const MAX_REQUEST_LENGTH = 4000;
const RUNNERS_UP = 3;

interface Matchable {
  file: Pick<ReflexFile, 'name' | 'when'> & WithSlots;
  /** The spelling in which a slot has learned a value that the file does not list. */
  learned?: FitContext['learned'];
}

export interface MatchedReflex<R> extends TemplateFit {
  reflex: R;
  template: string;
}

export interface NearMatch<R> {
  reflex: R;
  template: string;
  reason: Reason;
}

export interface Match<R> {
  /** The one eligible reflex that accounts for the whole request, in one way. It may run only if `mayRunOn(fit.unknown)`. */
  fit: MatchedReflex<R> | null;
  /** Where no eligible reading has only known values: all of them, for what the model does to choose among. */
  unproven: MatchedReflex<R>[];
  /** Why there is none. */
  reasons: Reason[];
  /** Reflexes that fitted but are not eligible. */
  excluded: MatchedReflex<R>[];
  runners_up: NearMatch<R>[];
}

export interface MatchOptions<R> {
  now: Date;
  /** Scope and state are the caller's to judge. A reflex that is not eligible makes no other ambiguous. */
  eligible?: (reflex: R) => boolean;
}

export interface Matcher<R> {
  match(text: string, options: MatchOptions<R>): Match<R>;
}

/** What a home adds to a file when a request is put to it. */
export interface Circumstances {
  /** Where "yesterday" is reckoned; the machine's own zone unless given. */
  readonly timeZone?: string | undefined;
}

interface Entry<R> {
  reflex: R;
  template: Template;
  ownWords: Set<string>;
}

const verbatim = (prompt: string) =>
  prompt
    .replace(/\{\{!+/g, '{{')
    .trim()
    .replace(/\s+/g, ' ');
const valuesKey = (slots: SlotValues) =>
  JSON.stringify(Object.entries(slots).sort(([a], [b]) => (a < b ? -1 : 1)));

/** Names the word that kept a template from a request which otherwise resembles it. */
function unaccounted(request: ParsedRequest, template: Template): Reason {
  const own = new Set(wordsOf(template.source));
  const body = request.text.slice(request.tokens[0]?.start, request.tokens.at(-1)?.end);
  const turns = qualifiersIn(body).filter(({ word }) => !own.has(word));
  const order = ['negation', 'condition', 'question', 'second_task', 'follow_up'];
  const first = order.flatMap((turn) => turns.find((found) => found.turn === turn) ?? [])[0];
  return first
    ? qualifierReason(first.turn, first.word)
    : { code: 'unaccounted_words', detail: `The request is not wholly of the form "${template.source}".` };
}

function nearest<R extends Matchable>(
  request: ParsedRequest,
  missed: (Pick<Entry<R>, 'reflex' | 'template'> & { refusal: Reason | null })[],
): NearMatch<R>[] {
  const closeness = ({ template, refusal }: (typeof missed)[number]) => {
    let [present, all] = [0, 0];
    for (const literal of template.literals) {
      all += literal.length;
      if (request.key.includes(literal)) present += literal.length;
    }
    return present * 2 < all ? 0 : present + (refusal ? 1000 : 0);
  };
  const ranked = missed
    .map((miss) => ({ miss, score: closeness(miss) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const runnersUp: NearMatch<R>[] = [];
  for (const { miss } of ranked) {
    if (runnersUp.length === RUNNERS_UP) break;
    if (runnersUp.some(({ reflex }) => reflex === miss.reflex)) continue;
    const reason = miss.refusal ?? unaccounted(request, miss.template);
    runnersUp.push({ reflex: miss.reflex, template: miss.template.source, reason });
  }
  return runnersUp;
}

function ambiguity<R extends Matchable>(fits: MatchedReflex<R>[]): Reason | null {
  const reflexes = [...new Set(fits.map((fit) => fit.reflex))];
  if (reflexes.length > 1) {
    const names = reflexes.map(({ file }) => file.name).join(' and ');
    return { code: 'ambiguous_reflex', detail: `The request fits ${names} alike.` };
  }
  const readings = [...new Set(fits.map((fit) => valuesKey(fit.slots)))];
  if (readings.length < 2) return null;
  return {
    code: 'ambiguous_split',
    detail: `The request can be read in ${readings.length} ways, with different values.`,
  };
}

const lengthOfNew = ({ unknown }: TemplateFit): number =>
  unknown.reduce((sum, { value }) => sum + value.length, 0);

/**
 * The readings that leave least unknown. Any words pass for a new value, so "restart {{service}}" is no rival of
 * "restart everything", nor the client "Hooli for" of "Hooli".
 */
function likeliest<R>(fits: MatchedReflex<R>[]): MatchedReflex<R>[] {
  const least = Math.min(...fits.map(lengthOfNew));
  return fits.filter((fit) => lengthOfNew(fit) === least);
}

/** Where one reflex knows these words as a question and another as an order, the mark or its lack decides. */
function inOwnMood<R>(fits: MatchedReflex<R>[]): MatchedReflex<R>[] {
  const orders = fits.length > 1 ? fits.filter(({ template }) => !parseTemplate(template).isQuestion) : [];
  return orders.length > 0 ? orders : fits;
}

function decide<R extends Matchable>(
  all: MatchedReflex<R>[],
  near: NearMatch<R>[],
  options: MatchOptions<R>,
): Match<R> {
  const eligible = all.filter((fit) => options.eligible?.(fit.reflex) ?? true);
  const fits = inOwnMood(likeliest(eligible));
  const unproven = fits[0]?.unknown.length ? eligible : [];
  const oneEach = (list: MatchedReflex<R>[]) =>
    [...groupBy(list, ({ reflex }) => reflex).values()].flatMap((same) => likeliest(same).slice(0, 1));
  const excluded = oneEach(all.filter((fit) => !eligible.includes(fit)));
  const doubt = ambiguity(fits);
  if (doubt) {
    const rivals = oneEach(fits).map(({ reflex, template }) => ({ reflex, template, reason: doubt }));
    return { fit: null, unproven, reasons: [doubt], excluded, runners_up: rivals };
  }
  const runners_up = near.filter(({ reflex }) => !all.some((fit) => fit.reflex === reflex));
  if (fits[0]) return { fit: fits[0], unproven, reasons: [], excluded, runners_up };
  const none = { code: 'no_match', detail: 'No reflex that may serve this request knows its phrasing.' };
  return { fit: null, unproven, reasons: [runners_up[0]?.reason ?? none], excluded, runners_up };
}

const takesDate = ({ file }: Matchable) => Object.values(file.slots).some(({ type }) => type === 'date');

export function buildMatcher<R extends Matchable>(
  reflexes: R[],
  circumstances: Circumstances = {},
): Matcher<R> {
  // Any change to a cron job's prompt is a new instruction, so nothing in it is read loosely.
  const prompts = new Map<string, MatchedReflex<R>[]>();
  const entries: Entry<R>[] = [];
  for (const reflex of reflexes) {
    const ownWords = new Set(wordsOf(reflex.file.when.requests.join(' ').replace(/\{\{.*?\}\}/g, ' ')));
    for (const source of reflex.file.when.requests) {
      if (reflex.file.when.scope.cron_job === undefined)
        entries.push({ reflex, template: parseTemplate(source), ownWords });
      else
        prompts.set(verbatim(source), [
          ...(prompts.get(verbatim(source)) ?? []),
          { reflex, template: source, slots: {}, closed: [], unknown: [] },
        ]);
    }
  }
  const lookUp = indexByLiteral(entries, (entry) => entry.template.literals);

  return {
    match(text, options) {
      const fits = [...((prompts.size > 0 && prompts.get(verbatim(text))) || [])];
      if (entries.length === 0 || text.length > MAX_REQUEST_LENGTH) return decide(fits, [], options);
      const request = readRequest(text);
      const missed = [];
      for (const entry of lookUp(request)) {
        const { reflex, template, ownWords } = entry;
        // Among many reflexes, most that share a request's words do not even open as it does.
        if (!request.key.startsWith(template.literals[0] ?? '')) {
          missed.push({ reflex, template, refusal: null });
          continue;
        }
        const { ways, refusal } = fitTemplate(request, template, reflex.file, {
          now: options.now,
          timeZone: takesDate(reflex) ? circumstances.timeZone : undefined,
          ownWords,
          learned: reflex.learned,
        });
        fits.push(...ways.map((way) => ({ ...way, reflex, template: template.source })));
        if (ways.length === 0) missed.push({ reflex, template, refusal });
      }
      return decide(fits, nearest(request, missed), options);
    },
  };
}
