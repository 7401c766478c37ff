import { splitPassword } from '@headrace/connectors/catalog';
import { type FlowDocument, savedSecretId, variableName } from '@headrace/core';

function bareName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1).toUpperCase();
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

  document.variables = document.variables.filter(({ value }) => savedSecretId(value) === undefined);
  for (const variable of document.variables) {
    const { url, password } = splitPassword(variable.value);
    if (savedSecretId(password) !== undefined) variable.value = url;
  }
  return document;
}
