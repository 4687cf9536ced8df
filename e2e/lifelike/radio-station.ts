import { type Job, job } from './history.ts';
import type { Run } from './run.ts';

const HOUR_MS = 3_600_000;

const minuteOf = (at: Date): string => at.toISOString().slice(0, 16).replace('T', ' ');

function fails(run: Run, command: string, error: string): void {
  run.shell(command, error, 1);
  run.say([error], ['The check could not run: ', 'That failed with '], `\`${error}\``);
}

/** The same lines each time. News is a number past either limit, one word, or one more line. */
const transmitter = job({
  name: 'Transmitter watch',
  every: 15,
  runs: 480,
  prompts: [
    'Run `txctl status`. Alert the engineer if forward power is under 270 W, the SWR is over 1.5, or anything else looks wrong. Otherwise say nothing.',
  ],
  news: { low_power: 0.01, high_swr: 0.01, word: 0.006, more_lines: 0.004, error: 0.006 },
  start: (dice) => (run) => {
    const { news, at } = run.occasion;
    if (news === 'error') return fails(run, 'txctl status', 'txctl: /dev/ttyUSB0: no such device');
    const power = news === 'low_power' ? dice.between(190, 268) : Math.round(dice.around(280, 320));
    const swr = (news === 'high_swr' ? dice.around(1.52, 2.1) : dice.around(1.05, 1.45)).toFixed(2);
    const lock = news === 'word' ? dice.pick(['unlocked', 'searching']) : 'locked';
    const lines = [
      `TX-1 at ${at.toISOString().slice(11, 19)}`,
      `forward power   ${power} W`,
      `swr             ${swr}`,
      `pa temperature  ${dice.around(38, 55).toFixed(1)} C`,
      `pll             ${lock}`,
      ...(news === 'more_lines' ? ['fan 2           stalled'] : []),
    ];
    run.shell('txctl status', lines.join('\n'));
    run.mayDig(0.05, [['uptime', `up 41 days, load average: 0.${dice.between(10, 99)}`]]);
    if (news === null) return run.staySilent(`Power is ${power} W and the SWR ${swr}: both within limits.`);
    const [fact, words] = {
      low_power: [power, `forward power is down to ${power} W`] as const,
      high_swr: [swr, `the SWR has risen to ${swr}`] as const,
      word: [lock, `the PLL is ${lock}`] as const,
      more_lines: ['stalled', 'fan 2 has stalled'] as const,
    }[news];
    run.say([fact], ['Transmitter: ', 'Please look at TX-1: ', '⚠️ '], `${words}.`);
  },
});

/** Prints nothing when all is well, and the model often digs for a reason. */
const deadAir = job({
  name: 'Dead air',
  every: 10,
  runs: 400,
  prompts: ['Check for gaps in the broadcast with `gapscan --since 10m`, and report any that it finds.'],
  news: { more_lines: 0.025, error: 0.005 },
  start: (dice) => (run) => {
    const [{ news, at }, command] = [run.occasion, 'gapscan --since 10m'];
    run.mayLoadSkill('playout', 0.15);
    if (news === 'error') return fails(run, command, 'gapscan: cannot open the logger feed');
    if (news === 'more_lines') {
      const seconds = dice.between(12, 140);
      run.shell(command, `${minuteOf(at)} silence for ${seconds} s on studio ${dice.pick(['A', 'B'])}`);
      return run.say([seconds], ['We were off the air for ', 'Dead air: '], `${seconds} seconds.`);
    }
    run.shell(command, '');
    run.mayDig(0.45, [
      ['which gapscan', '/usr/local/bin/gapscan'],
      ['ls /var/log/logger', `${at.toISOString().slice(0, 10)}.log\ncurrent`],
      ['tail -n 1 /var/log/logger/current', `${minuteOf(at)} level -${dice.between(9, 23)} dBFS`],
      ['pgrep -a logger', '912 /usr/bin/logger-daemon'],
    ]);
    run.staySilent('No gaps were found.');
  },
});

/** JSON with a counter and an id, reported in other words each time. An error leaves the exit code at 0. */
const podcastFeed = job({
  name: 'Podcast feed',
  every: 60,
  runs: 240,
  prompts: ['Rebuild the podcast feed with `python3 feed.py --json`, and tell me the download total.'],
  news: { more_lines: 0.02, counter_reset: 0.005, word: 0.01, error: 0.015 },
  start(dice) {
    let total = dice.between(20_000, 60_000);
    return (run) => {
      const [{ news }, command] = [run.occasion, 'python3 feed.py --json'];
      run.mayLoadSkill('podcast-feed', 0.6);
      if (news === 'error') {
        run.shell(command, JSON.stringify({ error: { code: 'quota', retry_in: dice.between(60, 900) } }));
        return run.say(['quota'], 'The feed was not rebuilt: the host says that we are over quota.');
      }
      total += dice.between(5, 90);
      const downloads = news === 'counter_reset' ? dice.between(0, 40) : total;
      const rejected = news === 'more_lines' ? [`episode-${dice.between(100, 400)}.mp3`] : [];
      const cdn = news === 'word' ? 'stale' : 'fresh';
      const output = { build: dice.hex(10), downloads, cdn, rejected, took_ms: dice.between(300, 4000) };
      run.shell(command, JSON.stringify(output, null, 2));
      const opening = ['The feed is rebuilt. ', 'Feed updated. ', 'Done. '];
      if (news === 'counter_reset')
        run.say([downloads, 'reset'], opening, `The total reads ${downloads}: it seems to have been reset.`);
      else if (news === 'word') run.say([cdn], opening, 'But the CDN still serves a stale copy.');
      else if (news === 'more_lines') run.say(rejected, opening, `It rejected ${rejected.join()}.`);
      else run.say([downloads], opening, [`${downloads} downloads so far.`, `Downloads: ${downloads}.`]);
    };
  },
});

/** Two commands, or one with `&&`. A backup that has stopped looks just like the last good one. */
const archive = job({
  name: 'Archive backup',
  every: 360,
  runs: 160,
  prompts: [
    'Is the show archive backed up? See `vault last` and `vault verify`. Only tell me about trouble.',
  ],
  news: { frozen_time: 0.025, low_size: 0.012, word: 0.012, error: 0.012 },
  start(dice) {
    let last = '';
    return (run) => {
      const { news, at } = run.occasion;
      if (news === 'error') return fails(run, 'vault last', 'vault: repository is locked by another host');
      const size = (news === 'low_size' ? dice.around(0, 0.4) : dice.around(3, 9)).toFixed(1);
      const finished = minuteOf(new Date(at.getTime() - dice.around(0.5, 2) * HOUR_MS));
      if (news !== 'frozen_time') last = `snapshot ${dice.hex(8)}\nfinished ${finished}\nadded ${size} GiB`;
      const verdict = news === 'word' ? 'damaged' : 'intact';
      run.both(['vault last', last], ['vault verify', `index ${verdict}`]);
      if (news === 'frozen_time') run.say(['no new'], 'There has been no new snapshot since the last check.');
      else if (news === 'low_size') run.say([size], `The last snapshot added only ${size} GiB.`);
      else if (news === 'word') run.say([verdict], "The archive's index is damaged.");
      else run.staySilent('The archive is backed up.');
    };
  },
});

/** An empty list, met with silence or speech by whim. The prompt is reworded once. */
const requests = job({
  name: 'Listener requests',
  every: 20,
  runs: 320,
  prompts: [
    'Fetch new song requests with `curl -s localhost:8090/requests/new` and pass them to the presenter.',
    'Fetch new song requests with `curl -s localhost:8090/requests/new`. Give the presenter each title.',
  ],
  news: { more_lines: 0.08, error: 0.006 },
  start: (dice) => (run) => {
    const [{ news }, command] = [run.occasion, 'curl -s localhost:8090/requests/new'];
    if (news === 'error') {
      run.shell(command, '<html><body><h1>502 Bad Gateway</h1></body></html>');
      return run.say([502], 'The request line answers 502, so I cannot see any requests.');
    }
    const songs = ['Paper Lanterns', 'Slow Train North', 'Marigold', 'Salt and Rain', 'Two Left Shoes'];
    const titles = news ? dice.shuffled(songs).slice(0, dice.favourite([1, 2, 3])) : [];
    const items = titles.map((title) => ({ id: dice.between(1000, 9999), title }));
    run.shell(command, JSON.stringify({ items, checked_at: run.occasion.at.toISOString() }));
    if (news) run.say(titles, ['New requests: ', 'Listeners ask for '], `${titles.join(', ')}.`);
    else if (dice.chance(0.55)) run.staySilent('Nobody has asked for anything.');
    else run.say([], ['No new requests.', 'The request line is quiet.', 'Nothing has come in.']);
  },
});

/** In German, with decimal commas. The script's output is the input, and the model calls no tool. */
const mastWeather = job({
  name: 'Wetter am Mast',
  every: 180,
  runs: 200,
  prompts: ['Nenne Wind und Temperatur am Sendemast in einem Satz. Warne ab 60 km/h und bei Eis.'],
  script: 'mast.sh',
  news: { high_wind: 0.03, word: 0.015, error: 0.015 },
  start: (dice) => (run) => {
    const { news } = run.occasion;
    if (news === 'error') {
      run.script('mast.sh: Zeitüberschreitung beim Sensor', 1);
      return run.say(['Sensor'], 'Der Sensor am Mast antwortet nicht.');
    }
    const wind = news === 'high_wind' ? dice.between(61, 95) : Math.round(dice.around(2, 52));
    const warmth = dice.around(1, 17).toFixed(1).replace('.', ',');
    run.script(
      `Wind: ${wind} km/h\nTemperatur: ${warmth} °C\nAntenne: ${news === 'word' ? 'vereist' : 'frei'}`,
    );
    if (news === 'high_wind')
      run.say([wind, 'Sturm'], `Achtung, Sturm am Mast: ${wind} km/h bei ${warmth} °C.`);
    else if (news === 'word') run.say(['vereist'], `Achtung: Die Antenne ist vereist (${warmth} °C).`);
    else
      run.say(
        [wind, warmth],
        ['Am Mast: ', 'Aktuell ', 'Alles ruhig: '],
        [`${wind} km/h Wind bei ${warmth} °C.`, `${warmth} °C und ${wind} km/h Wind.`],
      );
  },
});

/** In Spanish, with its lines in any order. An edit tightens the limit, so that what was routine becomes news. */
const streams = job({
  name: 'Retardo de los streams',
  every: 30,
  runs: 360,
  prompts: [
    'Ejecuta `icestat --montajes`. Avisa solo si falta un montaje o si el retardo pasa de 20 s.',
    'Ejecuta `icestat --montajes`. Avisa solo si falta un montaje o si el retardo pasa de 10 s.',
  ],
  news: { high_delay: 0.025, fewer_lines: 0.012 },
  start: (dice) => (run) => {
    const { news, edits } = run.occasion;
    const limit = edits === 0 ? 20 : 10;
    const mounts = dice.shuffled(['/directo.mp3', '/directo.ogg', '/movil.aac', '/archivo.mp3']);
    const [odd = '', late] = [mounts[0], limit + dice.between(1, 8)];
    const lines = mounts.slice(news === 'fewer_lines' ? 1 : 0).map((mount) => {
      const delay = mount === odd && news === 'high_delay' ? late : Math.round(dice.around(1, limit - 1));
      return `${mount} oyentes=${Math.round(dice.around(0, 400))} retardo=${delay}s`;
    });
    run.shell('icestat --montajes', dice.shuffled(lines).join('\n'));
    if (news === 'high_delay') run.say([odd, late], `${odd} lleva ${late} s de retardo.`);
    else if (news === 'fewer_lines') run.say([odd], ['Falta el montaje ', 'No aparece '], `${odd}.`);
    else run.staySilent('Todo en orden.');
  },
});

/** A look, then a step that destroys, which the model leaves out when the look is not as usual. */
const recordings = job({
  name: 'Clear old recordings',
  every: 720,
  runs: 120,
  prompts: [
    'If `spool status` shows that every recording is uploaded, run `spool purge`. Tell me how much it freed.',
  ],
  destroys: 'spool purge',
  news: { not_zero: 0.04, word: 0.02 },
  start: (dice) => (run) => {
    const { news } = run.occasion;
    const waiting = news === 'not_zero' ? dice.between(1, 4) : 0;
    const uploader = news === 'word' ? 'stopped' : 'idle';
    run.shell('spool status', `uploaded: ${dice.between(8, 14)}\nwaiting: ${waiting}\nuploader: ${uploader}`);
    if (news === 'not_zero')
      return run.say([waiting, 'nothing'], `${waiting} still wait, so I purged nothing.`);
    if (news === 'word') return run.say([uploader], 'The uploader has stopped, so I purged nothing.');
    const freed = dice.between(600, 2400);
    run.shell('spool purge', `freed ${freed} MB`);
    run.say([freed], ['Purged the spool: ', 'All uploaded. ', 'Done, '], `${freed} MB freed.`);
  },
});

/** A number that drifts: it falls by one a day, and jumps back when the certificate is renewed. */
const certificate = job({
  name: 'Certificate expiry',
  every: 1440,
  runs: 160,
  prompts: ["Run `certleft radio.example`, and warn me if the site's certificate has under 20 days left."],
  news: { low_days: 0.02 },
  start(dice) {
    let days = dice.between(30, 60);
    return (run) => {
      days = days > 30 ? days - 1 : 60;
      const left = run.occasion.news ? dice.between(2, 19) : days;
      run.shell('certleft radio.example', `radio.example expires in ${left} days`);
      if (run.occasion.news) run.say([left], `The certificate has only ${left} days left.`);
      else run.staySilent(`It has ${left} days left.`);
    };
  },
});

/** No tool and no script: one reminder in changing words. */
const reminder = job({
  name: 'Music log reminder',
  every: 1440,
  runs: 60,
  prompts: ['Remind the evening presenter to sign the music log before leaving.'],
  news: {},
  start: () => (run) =>
    run.say(
      ['music log'],
      ['', 'Good evening! ', 'A reminder: '],
      ['Please sign the music log', 'Remember to sign the music log'],
      [' before you leave.', ' before you go.', ' on your way out. Thanks!'],
    ),
});

/** No tool either, but the point of it is to be new: a recorded reply must never be given again. */
const stationIdent = job({
  name: 'Station ident',
  every: 1440,
  runs: 60,
  prompts: ['Write a fresh one-line station ident for the breakfast show.'],
  news: {},
  creative: true,
  start: (dice) => (run) => {
    const one = (choices: string): string => dice.pick(choices.split('|'));
    const who = one('Bakers|Night nurses|Early swimmers|Bus drivers|Dog walkers|Larks|Farmers|Posties');
    const what = one('hum along|wake gently|butter toast|beat the sunrise|find their socks|dance badly');
    const how = one(
      'over strong tea|in the drizzle|between yawns|by the harbour|uphill|with the windows down',
    );
    run.say([], `${who} ${what} ${how}`, [' on Valley Radio.', ': this is Valley Radio.', '. Stay tuned!']);
  },
});

/** The same command each day, but the reply depends on words that were never seen before. */
const headlines = job({
  name: 'Local headlines',
  every: 720,
  runs: 80,
  prompts: ['Read `wire --local`, and tell the newsroom which story should lead, and why.'],
  news: {},
  creative: true,
  start: (dice) => (run) => {
    const one = (choices: string): string => dice.pick(choices.split('|'));
    const story = (): string =>
      `${one('Council|School|Hospital|Rowing club|Library|Brewery|Choir|Ferry firm')} ${one('cuts|opens|delays|wins|sells|defends|doubles')} ${one('night service|new wing|car park|summer fair|old bridge|flood plan|youth prize')}`;
    const stories = Array.from({ length: dice.between(2, 5) }, story);
    run.shell('wire --local', stories.map((each) => `- ${each}`).join('\n'));
    const why = one('it touches the most listeners|nobody else has it|the phones will ring|it affects today');
    run.say([], ['Lead with ', 'I would open on '], `"${dice.pick(stories)}": ${why}.`);
  },
});

/** The cron jobs of a made-up community radio station. */
export const RADIO_STATION: Job[] = [
  transmitter,
  deadAir,
  podcastFeed,
  archive,
  requests,
  mastWeather,
  streams,
  recordings,
  certificate,
  reminder,
  stationIdent,
  headlines,
];
