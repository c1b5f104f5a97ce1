import { type ExtractRule, VALUE_TYPES } from '@steadfetch/core';
import type { z } from 'zod';
import { zod } from '../libraries.ts';
import { parseRule, RuleError } from './extract-rules.ts';

const TEXT = { type: 'string', minLength: 1 };
const EACH = {
  type: 'object',
  properties: { each: TEXT, fields: { type: 'object', additionalProperties: { $ref: '#/$defs/rule' } } },
  required: ['each', 'fields'],
  additionalProperties: false,
};
const TYPED = {
  type: 'object',
  properties: {
    from: { $ref: '#/$defs/rule', description: 'The rule that finds the text.' },
    as: { enum: [...VALUE_TYPES], description: 'The type that the text is read as.' },
    match: { ...TEXT, description: 'A pattern, whose first group or whole match is taken from the text.' },
    locale: {
      ...TEXT,
      description: "How the text writes numbers and dates, such as `de-DE`. It replaces the target's.",
    },
  },
  required: ['from'],
  additionalProperties: false,
};
/** For editors. What a rule may hold depends on the `each` around it, so the check itself is `parseRule`. */
const JSON_SCHEMA = {
  anyOf: [TEXT, EACH, TYPED, { type: 'array', items: { anyOf: [TEXT, EACH, TYPED] }, minItems: 1, maxItems: 1 }],
};

export const extractRuleSchema = (): z.ZodType<ExtractRule> =>
  zod()
    .unknown()
    .superRefine((rule, context) => {
      try {
        parseRule(rule);
      } catch (error) {
        if (!(error instanceof RuleError)) throw error;
        context.addIssue({ code: 'custom', path: [...error.path], message: error.message });
      }
    })
    .meta({ id: 'rule', ...JSON_SCHEMA }) as z.ZodType<ExtractRule>;
