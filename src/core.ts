// One bundle for the three programs that need the core, so that the package holds it once. Each program runs only
// the modules that it imports.
const role = process.argv[2];

if (role === '--editor-worker') void import('./worker');
else if (role === '--job-worker') void import('./job-worker');
else void import('./guard-core');
