// Colours for each language, a token at a time. They never affect a verdict.
import { StreamLanguage } from "./generated/codemirror.js";

// A rule is a pattern and its token. It may also have to come first in its line.
function language(rules) {
  return StreamLanguage.define({
    startState: () => ({ first: true, comments: 0 }),
    token(stream, state) {
      if (stream.sol()) state.first = true;
      if (stream.eatSpace()) return null;
      if (rules === ml && skipComment(stream, state)) return "comment";
      const [, token] = rules.find(([pattern, , first]) => (state.first || !first) && stream.match(pattern));
      state.first = token === "labelName";
      return token;
    },
  });
}

// Standard ML's comments nest, and span lines.
function skipComment(stream, state) {
  if (stream.match("(*")) state.comments++;
  else if (state.comments === 0) return false;
  else if (stream.match("*)")) state.comments--;
  else stream.next();
  return true;
}

const words = (list) => new RegExp(`^(?:${list.replaceAll(" ", "|")})(?![\\w'])`);
const number = [/^(?:0x[\da-f]+|\d+)/i, "number"];
const string = [/^"(?:[^"\\]|\\.)*"?/, "string"];
const rest = [/^(?:[\p{L}_][\p{L}\d_']*|[^])/u, null];

const tal = [
  [/^(?:;|\/\/).*/, "comment"],
  [/^[\p{L}_.$][\p{L}\d_.$']*:(?!:|[NPITF]\b)/u, "labelName", true],
  [words("machine def lemma import proc end requires ensures forall exists assert fold unfold share with in data const export extern foreign"), "keyword"],
  [/^[a-z]\w*(?=\s*$|\s+[\w.$[;/-])/i, "atom", true],
  [words("int char bool [ui](?:8|16|32) S code ref live dead emp top false nil junk array aligned readable"), "typeName"],
  [/^more[<>←→]/, "typeName"],
  [/^(?:::|-o\b|\|-|[*&|⊗∘⊕⊸⊢∀∃‖])/, "operator"],
  number, string, rest,
];

const ml = [
  [words("and andalso as case datatype else end fn fun if in infix infixr let local of op orelse raise rec then type val"), "keyword"],
  [/^[A-Z][\w']*/, "typeName"],
  [/^(?:::|=>|->|\|)/, "operator"],
  number, string, rest,
];

const forth = [
  [/^(?:\\(?!\S).*|\(\s[^)]*\)?)/, "comment"],
  [/^:\s+\S+/, "labelName"],
  [/^[.s]"\s[^"]*"?/i, "string"],
  [/^(?:;|if|else|then|begin|while|repeat|until|again|\??do|\+?loop|leave|exit|recurse|variable|constant|create)(?!\S)/i, "keyword"],
  [/^-?\d+(?!\S)/, "number"],
  [/^[^]\S*/, null],
];

export const syntax = { tal: language(tal), sequent: language(tal), ml: language(ml), forth: language(forth) };
