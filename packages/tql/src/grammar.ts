import type { NodeKind } from '@headrace/core';
import { EmbeddedActionsParser, type IToken, type TokenType } from 'chevrotain';
import type { ComponentSyntax, EntrySyntax, StatementSyntax, ValueSyntax } from './syntax.ts';
import { expectations } from './syntax-problems.ts';
import * as T from './tokens.ts';

const K = T.Keyword;
const INERT_VERBS = [K.USE, K.IMPORT, K.DEPLOY, K.UNDEPLOY, K.START, K.STOP, K.QUIESCE, K.RESUME, K.DROP];

/**
 * Parses one statement, and knows no adapter. Chevrotain runs every rule once with dummy tokens to
 * learn the grammar, so rules only collect tokens; the numbers tell apart repeats within a rule.
 */
class Grammar extends EmbeddedActionsParser {
  constructor() {
    super(T.vocabulary, { maxLookahead: 1, errorMessageProvider: expectations });
    this.performSelfAnalysis();
  }

  private oneOf(index: number, types: TokenType[], description?: string): IToken {
    const DEF = types.map((type) => ({ ALT: () => this.consume(index, type) }));
    return this.or(index, { DEF, ERR_MSG: description });
  }

  readonly statement = this.RULE('statement', (): StatementSyntax => {
    const statement = this.OR({
      ERR_MSG: 'a statement, such as CREATE SOURCE',
      DEF: [
        { ALT: () => this.SUBRULE(this.create) },
        { ALT: () => this.SUBRULE(this.end) },
        {
          ALT: () => ({
            kind: 'inert' as const,
            keyword: this.oneOf(1, INERT_VERBS),
            rest: this.SUBRULE(this.rest),
          }),
        },
      ],
    });
    this.CONSUME(T.Semicolon);
    return statement;
  });

  private readonly create = this.RULE('create', (): StatementSyntax => {
    this.CONSUME(K.CREATE);
    this.OPTION(() => [this.CONSUME(K.OR), this.CONSUME(K.REPLACE)]);
    return this.OR({
      ERR_MSG: 'what to create, such as APPLICATION, SOURCE or TARGET',
      DEF: [
        { ALT: () => this.SUBRULE(this.application) },
        { ALT: () => this.SUBRULE(this.source) },
        { ALT: () => this.SUBRULE(this.target) },
        { ALT: () => this.SUBRULE(this.profile) },
        { ALT: () => this.SUBRULE(this.variable) },
        { ALT: () => this.SUBRULE(this.block) },
        {
          ALT: () => {
            const keyword = this.oneOf(1, [K.NAMESPACE, K.TYPE, K.STREAM]);
            return { kind: 'inert' as const, keyword, rest: this.SUBRULE(this.rest) };
          },
        },
      ],
    });
  });

  private readonly end = this.RULE('end', (): StatementSyntax => {
    this.CONSUME(K.END);
    const of = this.oneOf(0, [K.APPLICATION, K.FLOW]);
    return { kind: 'end', of, name: this.OPTION(() => this.SUBRULE(this.name)) };
  });

  private readonly block = this.RULE('block', (): StatementSyntax => {
    this.CONSUME(K.FLOW);
    return { kind: 'block', name: this.SUBRULE(this.name) };
  });

  private readonly rest = this.RULE('rest', (): IToken[] => {
    const tokens = [this.SUBRULE(this.name)];
    this.MANY(() => tokens.push(this.CONSUME(T.Anything)));
    return tokens;
  });

  private readonly application = this.RULE('application', (): StatementSyntax => {
    this.CONSUME(K.APPLICATION);
    const name = this.SUBRULE(this.name);
    const clauses: IToken[] = [];
    this.MANY(() => {
      clauses.push(this.ACTION(() => this.LA(1)));
      this.SUBRULE(this.clause);
    });
    return { kind: 'application', name, clauses };
  });

  private readonly clause = this.RULE('clause', (): void => {
    this.OR([
      { ALT: () => [this.CONSUME(K.WITH), this.CONSUME(K.ENCRYPTION)] },
      { ALT: () => [K.RECOVERY, T.Numeral, T.Word, K.INTERVAL].map((type) => this.CONSUME(type)) },
      { ALT: () => [this.CONSUME(K.EXCEPTIONHANDLER), this.SUBRULE(this.properties)] },
      {
        ALT: () => {
          for (const type of [K.USE, K.EXCEPTIONSTORE]) this.CONSUME(type);
          this.OPTION(() => [K.TTL, T.Colon, T.Quoted].map((type) => this.CONSUME(type)));
        },
      },
      {
        ALT: () => {
          this.CONSUME(K.AUTORESUME);
          this.MANY(() => [this.oneOf(1, [K.MAXRETRIES, K.RETRYINTERVAL]), this.CONSUME1(T.Numeral)]);
        },
      },
    ]);
  });

  private component(kind: NodeKind, keyword: TokenType, wiring: TokenType[]): ComponentSyntax {
    this.CONSUME(keyword);
    const name = this.SUBRULE(this.name);
    this.CONSUME(K.USING);
    const adapter = this.SUBRULE1(this.name);
    const version = this.OPTION(() => this.CONSUME(K.VERSION) && this.CONSUME(T.Quoted));
    const entries = this.SUBRULE(this.properties);
    if (wiring.length === 0) return { kind, name, adapter, version, entries };
    // A draft from the Designer may be unconnected; the flow's checks report that.
    const stream = this.OPTION1(() => {
      for (const type of wiring) this.CONSUME(type);
      return this.SUBRULE2(this.name);
    });
    return { kind, name, adapter, version, entries, stream };
  }

  private readonly source = this.RULE('source', () => this.component('source', K.SOURCE, [K.OUTPUT, K.TO]));
  private readonly target = this.RULE('target', () => this.component('target', K.TARGET, [K.INPUT, K.FROM]));
  private readonly profile = this.RULE('profile', () => this.component('profile', K.CONNECTIONPROFILE, []));

  private readonly variable = this.RULE('variable', (): StatementSyntax => {
    this.CONSUME(K.PROPERTYVARIABLE);
    const name = this.SUBRULE(this.name);
    this.CONSUME(T.Equals);
    return { kind: 'variable', name, value: this.oneOf(0, [T.Quoted, T.Numeral, T.Word], 'a value') };
  });

  private readonly name = this.RULE('name', () => this.oneOf(0, [T.Word, T.Quoted], 'a name'));

  /** Items between brackets. Stray commas are allowed, as a commented-out line leaves them. */
  private bracketed<Item>(open: TokenType, close: TokenType, item: (index: number) => Item): Item[] {
    const items: Item[] = [];
    this.consume(5, open);
    this.many(5, () => this.consume(5, T.Comma));
    this.option(5, () => {
      items.push(item(0));
      this.many(6, () => {
        this.consume(6, T.Comma);
        this.option(6, () => items.push(item(1)));
      });
    });
    this.consume(5, close);
    return items;
  }

  private entries(open: TokenType, close: TokenType): EntrySyntax[] {
    return this.bracketed(open, close, (index) => this.subrule(index, this.entry));
  }

  private readonly properties = this.RULE('properties', () => this.entries(T.OpenParen, T.CloseParen));
  private readonly object = this.RULE('object', () => this.entries(T.OpenObject, T.CloseObject));

  private readonly list = this.RULE('list', (): ValueSyntax[] => {
    return this.bracketed(T.OpenList, T.CloseList, (index) => this.subrule(index, this.value));
  });

  private readonly entry = this.RULE('entry', (): EntrySyntax => {
    const key = this.SUBRULE(this.name);
    this.CONSUME(T.Colon);
    return { key, value: this.SUBRULE(this.value), last: this.ACTION(() => this.LA(0)) };
  });

  private readonly value = this.RULE('value', (): ValueSyntax => {
    const first = this.ACTION(() => this.LA(1));
    return this.OR({
      ERR_MSG: 'a value',
      DEF: [
        { ALT: () => ({ kind: 'plain' as const, first: this.oneOf(1, [T.Quoted, T.Numeral, T.Word]) }) },
        { ALT: () => ({ kind: 'list' as const, first, items: this.SUBRULE(this.list) }) },
        { ALT: () => ({ kind: 'object' as const, first, entries: this.SUBRULE(this.object) }) },
      ],
    });
  });
}

export const grammar = new Grammar();
