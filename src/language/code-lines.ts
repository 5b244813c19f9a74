// What a line of source code does with a name, by patterns that most programming languages share.
import { escapeRegExp } from './regexp';

const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:[\s#]|$)|--\s|%[%\s]|;;|<!--)/;
const DECLARES =
  /(?:^|[^\w.])(?:fn|fun|func|function\*?|defp?|defmodule|class|struct|enum|union|interface|trait|type|typealias|object|record|module|mod|namespace|const|static|let|var|val|define|macro_rules!)\s+(?:\([^()]*\)\s+|mut\s+|<[^<>]*>\s+)?$/;
/** Only modifiers and a type come before a method, field or member. */
const MEMBER_START =
  /^\s*(?!(?:return|await|new|throw|else|yield|import|use|from|case)\b)(?:[\w<>[\],?]+(?:\(\w+\))?[\s*&]+){0,5}$/;
const LITERAL = String.raw`(-?\d[\d_]*(?:\.\d+)?)(?:_?[a-zA-Z]\d{0,2})?|"([^"\s]*)"|'([^'\s]*)'`;
const ASSIGNS = new RegExp(
  String.raw`^["']?(?:\s*:\s*[\w&<>' ]+?(?=\s*=))?(?:\s*(?::=|[=:])\s*|\s+)(?:${LITERAL})\s*[;,]?\s*(?:$|//|/\*|#)`,
);

export function isComment(line: string): boolean {
  return COMMENT.test(line);
}

function around(line: string, name: string): [before: string, after: string] {
  const at = line.search(new RegExp(`(?<!\\w)${escapeRegExp(name)}(?!\\w)`));
  return at < 0 ? [line, ''] : [line.slice(0, at), line.slice(at + name.length)];
}

/** Whether the project itself defines the name here. Code that stops calling a library says nothing about that library. */
export function defines(line: string, name: string): boolean {
  const [before, after] = around(line, name);
  if (after.startsWith('::')) return false;
  // A script in package.json, a branch of `case`, or a target of make.
  if (/^\s*"$/.test(before) && /^"\s*:/.test(after)) return true;
  if (/^\s*(?:[\w-]+\|)*$/.test(before) && /^(?:\|[\w-]+)*\)\s*(?:$|[\w"$])/.test(after)) return true;
  if (name.startsWith('--'))
    return /["']$/.test(before) && /strcmp|[=!]=|\bcase\b|option|argument|flag/i.test(line);
  if (DECLARES.test(before)) return !/^\s*=\s*(?:require|await import)\(/.test(after);
  if (before === '' && /^\s*(?::|=|\(.*(?:->|\{)$)/.test(after)) return true;
  return (
    MEMBER_START.test(before) &&
    /^(?:\((?![^()]*(?:=>|function))[^;]*\)[^;()]*\{$|\s*[:=]\s*[^=:\s])/.test(after)
  );
}

/** The literal that a line gives a constant, or a setting if `isConfig`. A variable's value proves nothing. */
export function literalGiven(line: string, name: string, isConfig: boolean): string | undefined {
  const [before, after] = around(line, name);
  const isConstant = name === name.toUpperCase() || /\b(?:const|final|static|readonly)\b/.test(before);
  if (/[(.=]/.test(before.replace(/^\s*pub\(\w+\)/, '')) || !(isConstant || isConfig)) return undefined;
  const [, number, double, single] = ASSIGNS.exec(after) ?? [];
  return number ?? double ?? single;
}
