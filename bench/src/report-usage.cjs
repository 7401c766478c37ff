// Preloaded into the process under measurement. It is CommonJS so that loading it adds nothing to that process.
if (require('node:worker_threads').isMainThread) {
  process.on('exit', () =>
    require('node:fs').writeFileSync('usage.json', JSON.stringify(process.resourceUsage())),
  );
}
