import { expect } from 'vitest';
import { parseTql } from '../src/index.ts';

export const parse = (text, options = {}) => parseTql(text, { fallbackName: 'file', ...options });

export const source = (properties) => `CREATE SOURCE s USING Reader (${properties}) OUTPUT TO rows;`;

export function documentOf(text) {
  const { document, problems } = parse(text);
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
  return document;
}

export const propertiesOf = (properties) => documentOf(source(properties)).nodes[0].properties;

/** Each problem as `line:column severity message`. */
export const problemsOf = (text) =>
  parse(text).problems.map(
    ({ at, severity, message }) => `${at.text?.line}:${at.text?.column} ${severity} ${message}`,
  );

/** As an export or a migration script writes a flow. */
export const EXPORTED = `## exported
STOP APPLICATION shop.Migrate;
UNDEPLOY APPLICATION shop.Migrate;
DROP APPLICATION shop.Migrate CASCADE;
CREATE NAMESPACE shop; USE shop;
IMPORT STATIC com.example.*;
CREATE OR REPLACE PROPERTYVARIABLE pw == 'secret';

create or replace application Migrate WITH ENCRYPTION RECOVERY 5 SECOND INTERVAL
  EXCEPTIONHANDLER (AdapterException: 'IGNORE') USE EXCEPTIONSTORE TTL : '7d' AUTORESUME MAXRETRIES 2 RETRYINTERVAL 60;;
CREATE TYPE Row (id java.lang.Long KEY, name java.lang.String);
CREATE STREAM orders OF Global.WAEvent;
CREATE CONNECTIONPROFILE main USING PostgreSQL (ConnectionURL: 'postgres://db/shop');

CREATE FLOW Reading;
/* Two lines
   of comment; with a ' */
CREATE OR REPLACE SOURCE orders USING Global.DatabaseReader VERSION '5.0' (
  Tables : 'public.order\\\\_items;
    public.orders;', -- parents last
  -- FetchSize: 10,
  Password: '$shop.pw',
  -- Query: 'SELECT 1'
) OUTPUT TO shop.orders;
END FLOW Reading;

CREATE TARGET copy USING Global.DatabaseWriter (Tables: 'public.%,copy.%') INPUT FROM orders; -- the only one
-- before the end
END APPLICATION Migrate;
DEPLOY APPLICATION Migrate ON ONE IN default;
START Migrate
`;
