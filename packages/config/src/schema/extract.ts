import type { ExtractRule } from '@steadfetch/core';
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
/** For editors. What a rule may hold depends on the `each` around it, so the check itself is `parseRule`. */
const JSON_SCHEMA = {
  anyOf: [TEXT, EACH, { type: 'array', items: { anyOf: [TEXT, EACH] }, minItems: 1, maxItems: 1 }],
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
