// Programs that the table of their options describes in full.
import { existsSync } from 'node:fs';
import { type Inspector, locate } from './call.ts';
import { optionTable, scan } from './options.ts';

/** What the operands are: files that are read, files that are only looked at, or plain text. */
type Operands = 'content' | 'names' | 'text';

const ENDS = '-#qvz -n= -c= --lines= --bytes= --quiet --silent --verbose';
const DIGEST = '-btz --binary --text --tag';

const PROGRAMS: Record<string, [operands: Operands, options: string, mostOperands?: number]> = {
  cat: ['content', '-AbeEnstTuv --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank'],
  head: ['content', ENDS],
  tail: ['content', `${ENDS} -fr`],
  wc: ['content', '-clmwL --bytes --chars --lines --words --max-line-length'],
  nl: ['content', '-p -b= -n= -w= -s= -v= -i= --body-numbering= --number-format= --number-width='],
  tac: ['content', '-br -s='],
  rev: ['content', ''],
  cut: [
    'content',
    '-nsz -b= -c= -d= -f= --bytes= --characters= --delimiter= --fields= --complement --only-delimited --output-delimiter=',
  ],
  sort: [
    'content',
    '-bcCdfghiMnrRsuVz -k= -t= --key= --field-separator= --reverse --unique --numeric-sort --human-numeric-sort --version-sort --ignore-case --stable --check? --general-numeric-sort',
  ],
  // A second operand of these two is a file to write.
  uniq: ['content', '-cdDiuz -f= -s= -w= --count --repeated --unique --ignore-case', 1],
  xxd: ['content', '-abipu -c= -g= -l= -s=', 1],
  od: ['content', '-abcdovx -A= -j= -N= -t='],
  hexdump: ['content', '-bcCdovx -n= -s='],
  strings: ['content', '-a -n='],
  base64: ['content', '-d -w= --decode', 1],
  comm: ['content', '-123i'],
  cmp: ['content', '-bls -n= --silent --quiet'],
  paste: ['content', '-s -d='],
  join: ['content', '-i -1= -2= -a= -e= -j= -o= -t= -v='],
  column: ['content', '-tx -c= -s='],
  fold: ['content', '-bs -w='],
  fmt: ['content', '-#su -w='],
  expand: ['content', '-i -t='],
  cksum: ['content', ''],
  md5sum: ['content', DIGEST],
  sha1sum: ['content', DIGEST],
  sha256sum: ['content', DIGEST],
  sha512sum: ['content', DIGEST],
  shasum: ['content', '-bt -a='],
  file: ['content', '-bhiIkLN --brief --mime --mime-type --mime-encoding'],
  ls: [
    'names',
    '-1@aAbBcCdefFgGhHiklmnNoOpqQrRsStTuUvxX -I= --all --almost-all --color? --classify? --directory --full-time --group-directories-first --human-readable --ignore= --hide= --inode --recursive --reverse --size --sort= --time= --time-style= --format=',
  ],
  tree: [
    'names',
    '-aACdDfFghiJnNpqQrsStuUvx -L= -I= -P= --dirsfirst --noreport --prune --gitignore --du --matchdirs --charset= --filelimit= --sort=',
  ],
  du: [
    'names',
    '-0abchkmsSx -d= -B= -t= --all --apparent-size --bytes --total --human-readable --summarize --max-depth= --exclude= --threshold= --inodes --si',
  ],
  df: ['names', '-hHikPT'],
  stat: ['names', '-fLtx -c= --format= --printf= --dereference --terse'],
  readlink: ['names', '-efmn --canonicalize'],
  realpath: ['names', '-emqs --relative-to<'],
  basename: ['text', '-az -s='],
  dirname: ['text', '-z'],
  tr: ['text', '-cCdst --delete --squeeze-repeats --complement'],
  seq: ['text', '-w -s= -f='],
  sleep: ['text', ''],
  uname: ['text', '-amnoprsv --all', 0],
  whoami: ['text', '', 0],
  id: ['text', '-gGnru', 0],
  hostname: ['text', '-s', 0],
  nproc: ['text', '--all', 0],
  arch: ['text', '', 0],
  free: ['text', '-bghkm', 0],
  uptime: ['text', '', 0],
  sw_vers: ['text', '', 0],
};

const LISTS_FOLDER = ['ls', 'tree', 'du'];

function inspectorOf(use: Operands, options: string, mostOperands = Infinity): Inspector {
  const table = optionTable(options, '--help --version');
  return (call) => {
    const { operands } = scan(call, table);
    if (operands.length > mostOperands) throw call.unproved('has an operand that it may write to or set');
    if (use === 'text') return;
    // `@file` makes binutils read its arguments from that file.
    if (call.name === 'strings' && call.words.some((word) => word.startsWith('@')))
      throw call.unproved('reads options from a file');
    for (const operand of operands) call.touch(operand, use);
    if (operands.length === 0 && LISTS_FOLDER.includes(call.name)) call.touch('.', use);
    // BSD's programs, and xxd, take whatever follows the first operand as operands too.
    const late = operands[0] ? call.args.slice(call.args.indexOf(operands[0]) + 1) : [];
    if (late.length > 0 && mostOperands === 1) throw call.unproved('has an operand that it may write to');
    const files = new Set(operands);
    for (const arg of late) if (!files.has(arg) && existsSync(locate(call.cwd, arg.text))) call.touch(arg, use);
    if (call.name === 'ls') call.allowRehearsal();
  };
}

export const PLAIN_PROGRAMS = Object.fromEntries(
  Object.entries(PROGRAMS).map(([name, description]) => [name, inspectorOf(...description)]),
);
