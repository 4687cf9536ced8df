import { lastGroup, matchAt, type SecretSearch } from './values.ts';

/** How vendors' tokens begin. A long run with a digit or both cases follows, so that a name like `hf_hub_download` is none. */
const PREFIXES = `
  sk- sk_ rk_live_ rk_test_ rk_prod_ whsec_ gsk_ xai- pplx- tvly- nvapi- csk- r8_ hf_ api_org_ lsv2_ pcsk_ jina_ fw_ e2b_
  ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- glft- glcbt- glffct- glimt- glagent- gloas- glsoat- GR1348941
  npm_ pypi- rubygems_ CLOJARS_ dckr_pat_ dckr_oat_ AKCp cmVmd sgp_ ATATT ATBB lin_api_ ntn_ figd_ PMAK- rdme_
  AIza ya29. GOCSPX- 1//0 ABSK bedrock-api-key- LTAI dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ fm1a_ fm1r_ fm2_ nfp_ rnd_ sbp_
  sb_secret_ tskey- tk-us- pul- pnu_ ico- pscale_tkn_ pscale_oauth_ pscale_pw_ hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct.
  ops_eyJ AGE-SECRET-KEY- sha256~ glc_ glsa_ eyJrIjoi ZXlK dt0c01. sntrys_ sntryu_ NRAK- NRII- p8e- s-s4t2ud- s-s4t2af-
  xkeysib- xsmtpsib- syt_ EAAA EAAB EAAC EAAG EAAM fio-u-
  shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- shippo_live_ shippo_test_ duffel_live_ duffel_test_ EZAK EZTK FLWSECK-
  sm_aat_ sm_pat_ sm_sat_ FLWSECK_TEST-`;

const RUN = /[.+/=]{0,2}[\w-]+(?:[.+/=]{1,3}[\w-]+)*={0,2}/y;
const SHORTEST = 19;

/** Formats that a prefix alone does not tell: the cues, what may stand before them, and the pattern from the cue on. */
const FORMATS: [cues: string, pattern: RegExp, before?: RegExp][] = [
  ['AKIA ASIA ABIA ACCA A3T', /[A-Z\d]{20}\b/],
  ['SG.', /SG\.[\w=.-]{40,}/],
  ['xox xapp-', /(?:xoxe\.)?(?:xox[a-eoprs]|xapp)-[\w%-]{8,}/],
  ['pat', /pat[A-Za-z\d]{14}\.[a-f\d]{64}/],
  ['4b1d', /4b1d(?=\w*[G-Zg-z])[A-Za-z\d]{38}\b/],
  ['eyJ', /eyJ[\w-]{8,4096}\.[\w\\/-]{8,}\.[\w/-]*={0,2}/],
  ['A3-', /A3(?:-[A-Z\d]{5,11}){5,6}\b/],
  ['API-', /API-[A-Z\d]{26,}\b/],
  ['dapi', /dapi[a-f\d]{32}(?:-\d)?/],
  ['secret_', /secret_[A-Za-z\d]{43}\b/],
  ['key-', /key-[a-f\d]{32}\b/],
  ['v1.0-', /v1\.0-[a-f\d]{24}-[a-f\d]{100,}/],
  ['pat. sat.', /[ps]at\.[\w-]{22}\.\w{24}\.\w{20}/],
  [':AA', /:AA[\w-]{30,}/, /(?<!\d)\d{8,11}$/],
  ['.atlasv1.', /\.atlasv1\.[\w=-]{50,}/, /\w{14}$/],
  ['_mmk', /_mmk\b/, /\w{6}_\w{29}$/],
  ['.acc', /\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}/, /\w{8,40}\.\w{4,6}$/],
  ['0Q~ 1Q~ 2Q~ 3Q~ 4Q~ 5Q~ 6Q~ 7Q~ 8Q~ 9Q~', /\dQ~[\w~.-]{31,}/, /[\w~.]{3}$/],
  // Discord's bots: a user's id in base64, a time and a signature.
  ['MTA MTE MTI MTM MTQ MTU', /MT[A-Za-z\d]{22,26}\.[\w-]{6}\.[\w-]{27,}/],
];

/** `\n` and `%3D` end a word too, in JSON and in an address. */
const beginsWord = (text: string, at: number): boolean =>
  !/[A-Za-z\d_]/.test(text.charAt(at - 1)) ||
  /(?:\\[nrt]|%[\dA-F]{2})$/.test(text.slice(Math.max(0, at - 3), at));

/** Somewhere in it is a stretch that no person wrote as a name. */
const isRandom = (run: string): boolean =>
  (run.match(/[A-Za-z\d]{10,}/g) ?? []).some((part) => /\d|[a-z][A-Z].*[a-z][A-Z]|^[A-Z]{20}/.test(part)) ||
  (run.length >= 20 && /\d/.test(run) && /[a-z]/.test(run) && /[A-Z]/.test(run)) ||
  /[a-z]{24}/i.test(run);

function byPrefix(prefix: string): SecretSearch {
  return {
    cues: [prefix],
    *find(text, places) {
      let end = 0;
      for (const start of places) {
        if (start < end || !text.startsWith(prefix, start) || !beginsWord(text, start)) continue;
        const rest = matchAt(RUN, text, start + prefix.length)?.[0];
        if (!rest) continue;
        end = start + prefix.length + rest.length;
        if (end - start >= SHORTEST && isRandom(rest)) yield { start, end };
      }
    },
  };
}

function byFormat([cues, { source }, before]: (typeof FORMATS)[number]): SecretSearch {
  const pattern = new RegExp(source, 'dy');
  return {
    cues: cues.split(' '),
    *find(text, places) {
      for (const at of places) {
        const match = (before || beginsWord(text, at)) && matchAt(pattern, text, at);
        if (!match) continue;
        const lead = before ? before.exec(text.slice(Math.max(0, at - 50), at))?.[0] : '';
        if (lead !== undefined) yield { start: at - lead.length, end: lastGroup(match).end };
      }
    },
  };
}

/** Tokens that their own shape gives away. */
export const TOKEN_SEARCHES: SecretSearch[] = [
  ...PREFIXES.trim().split(/\s+/).map(byPrefix),
  ...FORMATS.map(byFormat),
];
