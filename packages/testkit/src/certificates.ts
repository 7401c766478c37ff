import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** All in PEM. */
export interface Certificates {
  authority: string;
  certificate: string;
  key: string;
}

const CONFIG = `[req]
distinguished_name = name
[name]
[authority]
basicConstraints = critical, CA:TRUE
keyUsage = keyCertSign
[server]
subjectAltName = DNS:localhost
`;

/** A new authority, and a certificate from it for the name `localhost` but not for 127.0.0.1. */
export async function makeCertificates(): Promise<Certificates> {
  const cwd = await mkdtemp(join(tmpdir(), 'headrace-certificates-'));
  const openssl = (command: string) => promisify(execFile)('openssl', command.split(' '), { cwd });
  const read = (name: string): Promise<string> => readFile(join(cwd, name), 'utf8');
  const request = 'req -config config -newkey rsa:2048 -nodes';
  try {
    await writeFile(join(cwd, 'config'), CONFIG);
    await openssl(
      `${request} -x509 -days 2 -extensions authority -subj /CN=test-ca -keyout ca.key -out ca.crt`,
    );
    await openssl(`${request} -subj /CN=localhost -keyout server.key -out server.csr`);
    await openssl(
      'x509 -req -in server.csr -days 2 -CA ca.crt -CAkey ca.key -set_serial 1 -extfile config -extensions server -out server.crt',
    );
    return {
      authority: await read('ca.crt'),
      certificate: await read('server.crt'),
      key: await read('server.key'),
    };
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
