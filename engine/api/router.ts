import { app } from './handlers/app.ts';
import { candidates } from './handlers/candidates.ts';
import { confidence } from './handlers/confidence.ts';
import { episodes } from './handlers/episodes.ts';
import { evaluation } from './handlers/evaluation.ts';
import { inbox } from './handlers/inbox.ts';
import { jobEdits } from './handlers/job-edits.ts';
import { jobPage } from './handlers/job-page.ts';
import { jobs } from './handlers/jobs.ts';
import { messages } from './handlers/messages.ts';
import { library } from './handlers/library.ts';
import { outcomes } from './handlers/outcomes.ts';
import { overview } from './handlers/overview.ts';
import { plugin } from './handlers/plugin.ts';
import { reflexes } from './handlers/reflexes.ts';
import { routing } from './handlers/routing.ts';
import { spending } from './handlers/spending.ts';
import { values } from './handlers/values.ts';
import { versions } from './handlers/versions.ts';
import { procedures } from './procedure.ts';

export const router = procedures.router({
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
});
