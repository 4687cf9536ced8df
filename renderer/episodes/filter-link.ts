import { rangeIn } from '../../shared/date-range.ts';
import { type EpisodeLink, links } from '../../shared/links.ts';

const FIELDS = [
  'skill',
  'cron_job',
  'outcome',
  'model',
  'platform',
  'person',
  'search',
  'subagents',
] as const;

export function filterIn(query: string): EpisodeLink {
  const params = new URLSearchParams(query);
  const filter: EpisodeLink = {
    ...Object.fromEntries(FIELDS.flatMap((field) => (params.get(field) ? [[field, params.get(field)]] : []))),
    ...rangeIn(params),
  };
  const ids = params.get('ids');
  return ids === null ? filter : { ...filter, ids: ids.split(',') };
}

/** The list as filtered, with one episode open if `id` is given. */
export function episodeLink(id: string | undefined, filter: EpisodeLink): string {
  const list = links.episodes(filter);
  return id === undefined ? list : list.replace(links.episodes(), () => links.episode(id));
}

/** The whole conversation around an episode. It keeps the filter, for the marks and for the way back. */
export function conversationLink(id: string, filter: EpisodeLink): string {
  const link = episodeLink(id, filter);
  return `${link}${link.includes('?') ? '&' : '?'}view=conversation`;
}
