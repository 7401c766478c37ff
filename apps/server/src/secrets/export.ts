import { splitPassword } from '@headrace/connectors/catalog';
import { type FlowDocument, type FlowVariable, savedSecretId, variableName } from '@headrace/core';

function bareName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1).toUpperCase();
}

/** The comments above a variable that goes pass to whatever is printed next. */
function dropSecretVariables(document: FlowDocument): void {
  const holdsSecret = ({ value }: FlowVariable): boolean => savedSecretId(value) !== undefined;
  let heir: Pick<FlowVariable, 'tql'> = document.nodes[0] ?? document;
  for (const variable of document.variables.toReversed()) {
    const above = variable.tql?.above;
    if (!holdsSecret(variable)) heir = variable;
    else if (above) heir.tql = { ...heir.tql, above: [...above, ...(heir.tql?.above ?? [])] };
  }
  document.variables = document.variables.filter((variable) => !holdsSecret(variable));
}

/** A document for use elsewhere: each saved secret becomes a `$VARIABLE` that the environment must give. */
export function withVariablesForSecrets(stored: FlowDocument): FlowDocument {
  const document = structuredClone(stored);
  const values = document.nodes.flatMap((node) => Object.values(node.properties));
  const taken = new Set(
    [
      ...document.variables.map(({ name }) => name),
      ...values.flatMap((value) => variableName(value) ?? []),
    ].map(bareName),
  );

  for (const node of document.nodes) {
    for (const [key, value] of Object.entries(node.properties)) {
      if (savedSecretId(value) === undefined) continue;
      const stem = `${node.name}_${key}`.toUpperCase().replace(/\W+/g, '_').replace(/^\d/, '_$&');
      let name = stem;
      for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
      taken.add(name);
      node.properties[key] = `$${name}`;
    }
  }

  dropSecretVariables(document);
  for (const variable of document.variables) {
    const { url, password } = splitPassword(variable.value);
    if (savedSecretId(password) !== undefined) variable.value = url;
  }
  return document;
}
