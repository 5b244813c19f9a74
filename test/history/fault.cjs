// Preloaded into the command line. FAULT=kill:N kills it in the middle of its Nth change to the disk; full:N fills the disk there.
const fs = process.getBuiltinModule('node:fs');
const [kind, step] = process.env.FAULT.split(':');
let count = 0;

for (const name of ['appendFileSync', 'writeFileSync', 'renameSync', 'unlinkSync']) {
  const real = fs[name];
  const isWrite = name.endsWith('FileSync');
  fs[name] = (path, data, ...rest) => {
    if ((kind === 'full' && !isWrite) || ++count < Number(step)) return real(path, data, ...rest);
    if (count === Number(step)) {
      process.stderr.write('FAULT\n');
      count = Infinity;
      if (isWrite) fs.writeSync(fs.openSync(path, 'a'), Buffer.from(data).subarray(0, data.length / 2));
    }
    if (kind === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  };
}
