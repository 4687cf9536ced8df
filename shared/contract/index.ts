import { app } from './app.ts';
import { candidates } from './candidates.ts';
import { confidence } from './confidence.ts';
import { episodes } from './episodes.ts';
import { evaluation } from './evaluation.ts';
import { inbox } from './inbox.ts';
import { jobEdits } from './job-edits.ts';
import { jobPage } from './job-page.ts';
import { jobs } from './jobs.ts';
import { messages } from './messages.ts';
import { library } from './library.ts';
import { outcomes } from './outcomes.ts';
import { overview } from './overview.ts';
import { plugin } from './plugin.ts';
import { reflexes } from './reflexes.ts';
import { routing } from './routing.ts';
import { spending } from './spending.ts';
import { values } from './values.ts';
import { versions } from './versions.ts';

/** The one API: the desktop window, `serve` and the commands all call it, and it is validated both ways. */
export const contract = {
  app,
  overview,
  versions,
  episodes,
  outcomes,
  confidence,
  jobs,
  jobPage,
  jobEdits,
  messages,
  spending,
  candidates,
  reflexes,
  values,
  inbox,
  library,
  routing,
  plugin,
  evaluation,
};
