const list = (words: string): string[] => words.trim().split(/\s*,\s*/);
const set = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** "Password" in other languages than English. An ending may follow: `şifrem`, `lösenordet`. */
export const PASSWORD_STEMS = list(`
  passwort, kennwort, zugangscode, contraseña, contrasena, contrasenya, clave, senha, palavra-passe, mot de passe, wachtwoord,
  lösenord, losenord, passord, adgangskode, kodeord, lykilorð, salasana, parool, slaptažod, hasło, haslo, hasła, heslo, geslo,
  lozink, jelszó, jelszo, jelszav, parola, parolă, parole, şifre, sifre, kata sandi, sandi, kata laluan, mật khẩu, mat khau, nenosiri,
  пароль, пароля, паролем, парола, лозинк, κωδικό, סיסמ, كلمة المرور, كلمة السر, كلمة مرور, رمز عبور, گذرواژه, پسورد, پاس ورڈ,
  पासवर्ड, পাসওয়ার্ড, கடவுச்சொல், รหัสผ่าน, 密码, 密碼, 口令, パスワード, パスフレーズ, 暗証番号, 비밀번호, 패스워드, 비번, 암호`);

/** "Token", "secret" and "key". */
export const KEY_STEMS = list(`
  schlüssel, zugangsdaten, clé, jeton, chave, chiave, llave, secreto, segredo, sleutel, nyckel, klucz, anahtar,
  токен, ключ, секрет, 密钥, 密鑰, 秘钥, 金鑰, 令牌, トークン, シークレット, apiキー, 토큰, api 키`);

/** What stands between a name and its value: "is", and "to" as in "changed to". */
export const COPULAS = set(`
  is was be are 's ’s it's it’s ist lautet war es era será est c'est é è e' seria är er on je jest este adalah ialah là ay
  это είναι היא הוא هي هو है - – — -> → => = :`);
export const BECOMES = set('to as auf zu a à en por para in naar till til na на');

/** What begins a phrase such as "for the NAS", whose noun is no secret however it looks. */
export const PREPOSITIONS = set(`
  for of on at to from in with by user account host server für fürs vom von zum zur des der de del du da do di della para pour per
  voor van för till til do dla pro untuk của для от к на від`);

/** "My", in languages that put it after the noun, with or without an "is". */
export const POSSESSIVES = set('saya aku mea mia μου שלי من tôi');

/** Words that may stand before the value and change nothing. */
export const FILLERS = set(
  'now still just simply actually currently always jetzt ahora maintenant agora теперь',
);

const PREDICATES = set(`
  wrong incorrect correct right valid invalid empty blank null unset weak strong short long good fine okay safe secure insecure
  secret private public same different new old here there below above this that what which where mine yours ready gone lost
  known unknown forgotten hidden shown written given sent kept reset set not too very also only inside somewhere something
  default optional mandatory necessary present absent available unavailable important case-sensitive sensitive unique simple
  complex random temporary current broken done due false true enough either never already about usually plaintext error failure
  accepted rejected refused denied expired required needed changed stored saved provided protected enabled disabled updated
  falsch richtig korrekt abgelaufen ungültig gültig leer erforderlich sicher unsicher geheim nicht gespeichert geändert
  incorrecta correcta incorreta correta inválida válida obligatoria obrigatória requerida segura débil fraca errada errata sbagliata
  corretta scaduta obbligatoria requis invalide expiré obligatoire faux vide erroné onjuist verkeerd verlopen vereist fel feil
  forkert väärin salah demasiado demasiada incorrecto troppo`);

/** Whether a word says something about a password, and is not the password. */
export function isPredicate(word: string): boolean {
  return PREDICATES.has(word.toLowerCase()) || /^\p{Ll}{3,9}(?:ed|ing|ly|able|ible|ada|ida)$/u.test(word);
}
