// A sidecar spells a rule as a CodeLLDB condition that calls its LLDB script. The window shows the rule as it
// was written, and gives that spelling to CodeLLDB alone. The other end is Script.Condition in the sidecar.
import type { NewBreakpoint } from '../protocol.gen';

export type Rule = Pick<NewBreakpoint, 'condition' | 'hitCondition' | 'logMessage'>;

/** What it takes to spell a rule. */
export interface Script {
  /** A Python expression for the sidecar's package. */
  loader: string;
  /** The name under which it counts hits. */
  at: string;
}

const CALL = /^\/py \(lambda agent: agent\.hit\((.*)\)\)\((__import__\("sys"\).*)\)$/;
const ARGUMENT = /(\w+)="((?:[^"\\]|\\.)*)"/g;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U([\da-f]{8})|(.))/g;
const ESCAPED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const CODELLDB_EVALUATOR = /^\s*\/(nat|py|se) /;

/** Returns the rule that a condition spells, if it is a sidecar's. */
export function readScripted({ condition = '', hitCondition, logMessage }: Rule): { rule: Rule; script: Script } | undefined {
  const [, written, loader] = CALL.exec(condition) ?? [];
  if (written === undefined || loader === undefined) return undefined;
  const given = new Map([...written.matchAll(ARGUMENT)].map(([, name, text = '']) => [name, unescaped(text)]));
  // The first release showed a message with other brackets, and ignored the person's edits of it.
  const isEdited = logMessage && logMessage !== given.get('log')?.replaceAll('{', '‹').replaceAll('}', '›');
  return {
    rule: {
      condition: given.get('when'),
      hitCondition: hitCondition || given.get('count'),
      logMessage: isEdited ? logMessage.replaceAll('‹', '{').replaceAll('›', '}') : given.get('log'),
    },
    script: { loader, at: given.get('at') ?? '' },
  };
}

/** Returns undefined for a rule that the person has rewritten in a form that only CodeLLDB knows. */
export function spell({ condition, hitCondition, logMessage }: Rule, { loader, at }: Script): string | undefined {
  if (!condition && !hitCondition && !logMessage) return undefined;
  if (CODELLDB_EVALUATOR.test(condition ?? '')) return undefined;
  const given = Object.entries({ when: condition, count: hitCondition, log: logMessage, at });
  const written = given.flatMap(([name, text]) => (text ? `${name}=${pythonString(text)}` : []));
  return `/py (lambda agent: agent.hit(${written.join(', ')}))(${loader})`;
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_whole, byte?: string, short?: string, long?: string, letter: string = '') => {
    const code = byte ?? short ?? long;
    return code === undefined ? (ESCAPED[letter] ?? letter) : String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff));
  });
}

// CodeLLDB would expand `$name`, and LLDB a pair of backticks.
function pythonString(text: string): string {
  return JSON.stringify(text).replace(/[$`\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
