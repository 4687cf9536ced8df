import { Compass } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { links } from '../../shared/links.ts';
import { Empty, Loading, Page } from '../ui/layout.tsx';
import { Boundary } from './Boundary.tsx';

const Overview = lazy(() => import('../overview/OverviewScreen.tsx'));
const Skills = lazy(() => import('../skills/SkillsScreen.tsx'));
const Skill = lazy(() => import('../skills/SkillScreen.tsx'));
const Jobs = lazy(() => import('../jobs/JobsScreen.tsx'));
const Job = lazy(() => import('../jobs/JobScreen.tsx'));
const Inbox = lazy(() => import('../inbox/InboxScreen.tsx'));
const Reflexes = lazy(() => import('../reflexes/ReflexesScreen.tsx'));
const Reflex = lazy(() => import('../reflexes/ReflexScreen.tsx'));
const Decisions = lazy(() => import('../decisions/DecisionsScreen.tsx'));
const Episodes = lazy(() => import('../episodes/EpisodesScreen.tsx'));
const Usage = lazy(() => import('../usage/UsageScreen.tsx'));
const Audit = lazy(() => import('../audit/AuditScreen.tsx'));
const Settings = lazy(() => import('../settings/SettingsScreen.tsx'));

/** The router decodes a path except for the characters that are reserved in one. */
const decoded = (part: string): string => part.replace(/%(2[346BCF]|3[ABDF]|40)/gi, decodeURIComponent);

export function Screens(): ReactNode {
  const [path] = useLocation();
  return (
    <Boundary resetOn={path}>
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/">
            <Overview />
          </Route>
          <Route path="/skills">
            <Skills />
          </Route>
          <Route path="/skills/:name">{({ name }) => <Skill key={name} name={decoded(name)} />}</Route>
          <Route path="/jobs">
            <Jobs />
          </Route>
          <Route path="/jobs/:id">{({ id }) => <Job key={id} id={decoded(id)} />}</Route>
          <Route path="/inbox/:id?">{({ id }) => <Inbox id={id && decoded(id)} />}</Route>
          <Route path="/reflexes">
            <Reflexes />
          </Route>
          <Route path="/reflexes/:name">{({ name }) => <Reflex key={name} name={decoded(name)} />}</Route>
          <Route path="/decisions/:id?">{({ id }) => <Decisions id={id && decoded(id)} />}</Route>
          <Route path="/episodes/:id?">{({ id }) => <Episodes id={id && decoded(id)} />}</Route>
          <Route path="/usage">
            <Usage />
          </Route>
          <Route path="/audit">
            <Audit />
          </Route>
          <Route path="/settings/:section?">{({ section }) => <Settings section={section} />}</Route>
          <Route>
            <Page title="Not found">
              <Empty
                icon={Compass}
                title="Nothing lives at this link"
                action={<Link href={links.overview}>Go to the overview</Link>}
              />
            </Page>
          </Route>
        </Switch>
      </Suspense>
    </Boundary>
  );
}
