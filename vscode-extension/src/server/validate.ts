import Ajv from 'ajv/dist/2020';
import schema from '../../../protocol/schema.json';
import type { CommandName, Params } from '../commands';
import { badField } from '../errors';

// Each command's validator is compiled on first use, which keeps activation quick.
const ajv = new Ajv({ validateSchema: false }).addSchema(schema, 'protocol');

/** Checks a request's own fields against the protocol's schema. */
export function validParams<Name extends CommandName>(command: Name, fields: Record<string, unknown>): Params<Name> {
  // Many JSON encoders write null for a field that has no value.
  const params = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
  if (ajv.validate<Params<Name>>(`protocol${schema.$defs.Commands.properties[command].properties.params.$ref}`, params)) {
    return params;
  }
  const { instancePath = '', message = 'is not valid' } = ajv.errors?.[0] ?? {};
  throw badField(command, `${instancePath.slice(1) || 'the request'} ${message}`);
}
