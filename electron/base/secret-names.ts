import { sep } from 'node:path';

/** Under the home folder: where programs keep their credentials. */
export const HOME_SECRETS = [
  '.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .pgpass .git-credentials .password-store .vault-token',
  '.cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json .m2/settings.xml',
  '.config/gh .config/gcloud .config/op .config/git/credentials .local/share/keyrings Library/Keychains',
  '.bash_history .zsh_history .mozilla .config/google-chrome .config/chromium Library/Cookies',
].flatMap((line) => line.split(' '));

const SECRET_NAME = new RegExp(
  `^(${[
    String.raw`\.env([._-].*)?|.*\.env|\.envrc|\.dev\.vars`,
    String.raw`id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?|.*_(rsa|ed25519)|.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)`,
    String.raw`[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token`,
    String.raw`\.?(credentials|secrets?)\.(json|ya?ml|toml)|(client_secret|service[-_]?account).*\.json`,
    String.raw`.*\.tfstate(\.backup)?`,
  ].join('|')})$`,
  'is',
);
const TEMPLATE_NAME = /[._-](example|sample|template|dist|defaults)(\.env)?$|^(example|sample|template)\.env$|\.pub$/i;
const SOURCE_NAME = /^\.env[._-].*\.(md|d\.ts)$/i;
const SECRET_FOLDER = /[/\\]\.(ssh|gnupg|aws|kube)[/\\]|[/\\]\.docker[/\\]config\.json$/i;

/** Whether a file of this name usually holds secrets. Its content is not looked at. */
export function isSecret(path: string): boolean {
  const name = path.slice(path.lastIndexOf(sep) + 1);
  return (SECRET_NAME.test(name) || SECRET_FOLDER.test(path)) && !TEMPLATE_NAME.test(name) && !SOURCE_NAME.test(name);
}
