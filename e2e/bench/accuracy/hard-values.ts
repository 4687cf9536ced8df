/** Model-labelled values for text slots, written to be hard: their text alone does not always tell them apart. */
const list = (text: string): string[] => text.split(/,\s+/);

/** An unknown name, and a word that is no part of it. */
export const SWALLOWED = list(`Hooli Deposit, Vandelay Invoice, Wonka Hours, Tyrell Expense, Soylent Backup,
  Umbra Website, Initrode Retainer, Gringotts Receipt, Oscorp Report, Dunder Notes, Pendant Balance, Kramerica Email,
  Massive Dynamic Project, Bluth Photos, Cyberdyne Meeting, Aperture Payment, Monarch Contact, Stark Total,
  Wayne Logo, Nakatomi Site, Prestige Quote, Virtucon Refund, Weyland Account, Sirius Lunch, Rekall Tasks,
  Zorg Amount, Ollivander Summary, Duff Discount, Krusty File, Gekko Address, hooli deposit, vandelay invoice,
  wonka hours, umbra website, oscorp report, bluth photos, aperture payment, nakatomi site, zorg amount, duff discount`);

/** Whole names, many of them with a word that means something else too. */
export const WHOLE =
  list(`Initech, Blue Harbor Cafe, Capital One, Tran Thi Mai, Li Ma, Nguyen Van An, Sandra Oh,
  Kim Lo, Pied Piper, Red Door Studio, Green Leaf Design, First Solar, Will Turner, April Ludgate, Wei Chi,
  Morning Star Bakery, Iron Mountain, General Mills, Home Depot, Best Buy, Jean-Luc Moreau, Hill Top Farm,
  Silver Birch Books, Ahmed Al Noor, Open Road Media, Park Lane Dental, Sun Life, North Face, Zhang Lei, Bright Ideas,
  Old Town Coffee, Cedar Point Legal, Mark Post, Third Wave Roasters, Apex Office Supply, Rossi & Figli, Ito En,
  Summit Data Systems, blue harbor, pied piper`);
