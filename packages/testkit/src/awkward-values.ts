/** The types that `AWKWARD_VALUES` needs beside the built-in ones. */
export const AWKWARD_TYPES = `
  CREATE TYPE mood AS ENUM ('sad', 'it''s "fine"', '', 'héureux');
  CREATE DOMAIN percent AS numeric(5,2) CHECK (VALUE BETWEEN 0 AND 100);
  CREATE TYPE place AS (label text, at timestamptz, feeling mood);
  CREATE TYPE float_range AS RANGE (subtype = float8);`;

/** For each PostgreSQL type, values that drivers and copy tools are known to change. Each is SQL. */
export const AWKWARD_VALUES: Record<string, string[]> = {
  boolean: ['true', 'false'],
  smallint: ['-32768', '32767'],
  integer: ['-2147483648', '2147483647'],
  bigint: ['-9223372036854775808', '9223372036854775807', '9007199254740993'],
  numeric: [
    `'NaN'`,
    `'Infinity'`,
    `'-Infinity'`,
    '1.10',
    `'0.${'0'.repeat(200)}1'`,
    `'${'9'.repeat(300)}.${'1'.repeat(300)}'`,
  ],
  'numeric(38,18)': ['19', '1.1', '-99999999999999999999.999999999999999999'],
  real: [`'NaN'`, `'-Infinity'`, `'-0'`, '1.234567', `'1.4e-45'`, `'3.4028235e38'`],
  'double precision': [
    `'-0'`,
    `'5e-324'`,
    `'1.7976931348623157e308'`,
    '967.9557019695433',
    '0.1::float8 + 0.2',
  ],
  money: [`'-92233720368547758.08'`, '0.57', '1234567.89'],
  text: [
    `''`,
    `'NULL'`,
    `E'\\\\N'`,
    `E'\\\\.'`,
    `E'a\\tb\\nc\\r\\nd\\\\e\\b\\f'`,
    `'"quoted", ''too'' '`,
    `'€ – 😀 日本語'`,
    `U&'\\FEFFmark'`,
    `repeat('wide ünïcode ', 300000)`,
  ],
  'varchar(5)': [`'ab   '`, `'😀😀😀😀😀'`],
  'char(5)': [`'a'`, `''`],
  '"char"': [`'x'`, `''`],
  bytea: [`''`, `'\\x00'`, `'\\x5c2e0aff'`, `decode(repeat('00ff0a5c', 700000), 'hex')`],
  date: [`'infinity'`, `'-infinity'`, `'4713-01-01 BC'`, `'0001-01-01'`, `'1582-10-10'`, `'5874897-12-31'`],
  time: [`'24:00:00'`, `'00:00:00.000001'`],
  timetz: [`'23:59:59.999999-15:59'`, `'12:00+05:45'`],
  timestamp: [
    `'-infinity'`,
    `'2024-03-10 02:30:00.000001'`,
    `'0099-01-02 03:04:05'`,
    `'294276-12-31 23:59:59.999999'`,
  ],
  timestamptz: [
    `'infinity'`,
    `'2024-11-03 01:30:00.123456-04'`,
    `'1880-01-01 00:00:00+00:53:28'`,
    `'0044-03-15 12:00+00 BC'`,
  ],
  interval: [`'1 year -2 mons 3 days -04:05:06.000007'`, `'-1 day +25 hours'`, `'178000000 years'`],
  json: [`'null'`, `' {"b": 1,  "b": 9223372036854775807123}'`, `'"\\u0000"'`],
  jsonb: [`'null'`, `'{"n": 12345678901234567890.10, "s": "a\\nb"}'`, `'[]'`],
  xml: [`'<a b="1">é</a>'`, `'text <b/> only'`],
  uuid: [`'00000000-0000-0000-0000-000000000000'`, `'ffffffff-ffff-ffff-ffff-ffffffffffff'`],
  inet: [`'::ffff:1.2.3.4/120'`, `'192.0.2.1'`],
  macaddr: [`'08:00:2b:01:02:03'`],
  'bit(9)': [`B'000000001'`, `B'100000000'`],
  varbit: [`B''`, `B'${'10'.repeat(40)}'`],
  point: [`'(1.0000000000000002,-0)'`],
  tsvector: [`'a:1A ''b c'':2'`, `''`],
  tstzrange: [`'empty'`, `'(,"2024-01-01 00:00:00.000001+00"]'`],
  'integer[]': [`'{}'`, `'{NULL}'`, `'{{1,2},{3,NULL}}'`, `'[-2:-1]={7,8}'`],
  'numeric[]': [`'{12345678901234567890.123456789,NaN}'`],
  'text[]': [`ARRAY['', 'NULL', NULL, 'a,b', '{"}', E'\\\\\\n']`],
  mood: [`''`, `'it''s "fine"'`, `'héureux'`],
  percent: ['0', '99.99'],
};

/** Types that have no binary form that two databases share, so they always travel as text. */
export const AWKWARD_TEXT_VALUES: Record<string, string[]> = {
  'mood[]': [`ARRAY['sad', '', NULL]::mood[]`],
  place: [`ROW(NULL, NULL, NULL)`, `ROW('a "b", c', '2024-01-01 00:00:00.000001+00', 'sad')`],
  float_range: [`'[0.1,0.30000000000000004)'`],
  regclass: [`'pg_class'`],
  tsquery: [`'a & !b'`, `''`],
};

/** A table with an `id` and a column for each type. Its last row is NULL throughout. */
export function awkwardTableSql(table: string, values: Record<string, string[]>): string {
  const types = Object.entries(values);
  const length = 1 + Math.max(...types.map(([, each]) => each.length));
  const rows = Array.from(
    { length },
    (_, row) => `(${row}, ${types.map(([type, each]) => `(${each[row] ?? 'NULL'})::${type}`).join(', ')})`,
  );
  return `CREATE TABLE ${table} (id integer PRIMARY KEY, ${types.map(([type], index) => `c${index} ${type}`).join(', ')});
    INSERT INTO ${table} VALUES ${rows.join(', ')};`;
}
