import { wordSet } from './lexicon.ts';

/** Words that say when, how or how much. Unlike the lexicon's, they matter only inside a value. */
const TIME =
  wordSet(`mondays tuesdays wednesdays thursdays fridays saturdays sundays tue tues weds thur thurs fri feb sept
  oct nov weekday weekdays weekends fortnight fortnightly biweekly bimonthly quarterly annually nightly
  overnight midday lunchtime christmas xmas easter eow eom eoy eob beforehand meanwhile sooner shortly
  lately sometimes often always forever henceforth midweek midmonth thereafter hereafter seldom rarely`);
/** Weekdays and the days around today, as the Unicode CLDR names them, less those that are common names. */
const TIME_ELSEWHERE =
  wordSet(`vorgestern übermorgen montag dienstag mittwoch donnerstag freitag samstag sonntag avant-hier
  après-demain lundi mardi mercredi jeudi vendredi samedi dimanche anteayer lunes martes miércoles
  jueves viernes sábado dopodomani lunedì martedì mercoledì giovedì venerdì sabato domenica anteontem
  segunda-feira terça-feira quarta-feira quinta-feira sexta-feira eergisteren overmorgen maandag dinsdag
  woensdag donderdag vrijdag zaterdag zondag måndag tisdag onsdag torsdag fredag lördag söndag mandag
  tirsdag lørdag søndag eilen tänään huomenna ylihuomenna maanantai tiistai keskiviikko torstai
  perjantai lauantai sunnuntai przedwczoraj wczoraj dzisiaj jutro pojutrze teraz poniedziałek wtorek
  środa czwartek piątek sobota niedziela předevčírem včera dnes zítra pozítří nyní pondělí úterý středa
  čtvrtek pátek neděle predvčerom zajtra pozajtra tegnapelőtt tegnap holnap holnapután hétfő kedd szerda
  csütörtök péntek szombat vasárnap alaltăieri mâine poimâine luni marți miercuri vineri sâmbătă
  duminică prekjučer jučer danas prekosutra predvčerajšnjim včeraj jutri pojutrišnjem zdaj dün bugün
  yarın şimdi pazartesi salı çarşamba perşembe cumartesi kemarin besok sekarang senin selasa kamis jumat
  sabtu minggu позавчера послезавтра понедельник вторник среда четверг пятница суббота воскресенье
  позавчора учора сьогодні післязавтра зараз понеділок вівторок середа четвер пʼятниця субота неділя
  днес утре вдругиден сега προχθές χθες σήμερα αύριο μεθαύριο τώρα שלשום אתמול היום מחר מחרתיים עכשיו
  أمس اليوم غدًا الآن پریروز دیروز امروز فردا اکنون परसों कल आज अब غدا imorgon imorgen idag igår
  พรุ่งนี้ bientôt`);
const QUANTITY =
  wordSet(`zero eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty
  fifty sixty seventy eighty ninety billion dozen second third fourth fifth double triple percent apiece
  approx almost nearly zweimal doppelt sixth seventh eighth ninth tenth overall altogether`);
const MANNER =
  wordSet(`upfront offline online somehow elsewhere abroad overseas together apart aside ahead anew afresh
  regardless nonetheless nevertheless however therefore thus hence moreover furthermore besides indeed
  anyhow anyways straightaway forthwith outright pronto gratis fast quick aloud lol imo ok okay claims
  unknown vielleicht peut-être quizás talvez forse misschien duly sideways schnell vite ourselves
  yourselves`);

/** These are names too ("Jan", "Max", "Li Jun"), so they count only in lower case, after another word. */
const AFTER_A_NAME = wordSet(
  `mon wed thu sat sun jan mar apr jun jul aug sep dec march april june august spring summer autumn winter quarter
  year-end month-end max min said`,
);

export const PREPOSITIONS =
  wordSet(`about above across after against along alongside amid among around at behind below beneath beside
  between beyond by concerning despite during for from in inside into near on onto outside over per
  regarding since through throughout thru to toward towards under underneath upon using via with within
  as including plus minus like unlike`);

const ADVERB_ENDING = /^\p{L}{4,}(?:[ael]mente|ement|weise|wise|wards|fold)$/u;
/** "Promptly" and "nicely", but not "Kelly", "Emily", "Kimberly" or "Supply". */
const ENGLISH_ADVERB = /^\p{L}{2,}(?:[dghkmnstw]|[^e]e)ly$/u;

export function isModifier(word: string): boolean {
  return [TIME, TIME_ELSEWHERE, QUANTITY, MANNER].some((words) => words.has(word));
}

export const isAdverb = (word: string): boolean => ENGLISH_ADVERB.test(word);

/** For a word that follows another, and that no capital marks as part of a name. */
export function modifiesWhatPrecedes(word: string): boolean {
  return AFTER_A_NAME.has(word) || ADVERB_ENDING.test(word);
}
