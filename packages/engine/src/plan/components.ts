/** Strongly connected components, each after those that it has edges to (Tarjan's algorithm). */
export function components<Node>(nodes: readonly Node[], edges: (node: Node) => readonly Node[]): Node[][] {
  const found: Node[][] = [];
  const stack: Node[] = [];
  /** A node's place on the stack; Infinity once its component is complete. */
  const places = new Map<Node, number>();

  function visit(node: Node): number {
    const known = places.get(node);
    if (known !== undefined) return known;
    const place = stack.push(node) - 1;
    places.set(node, place);
    const lowest = edges(node).reduce((low, next) => Math.min(low, visit(next)), place);
    if (lowest < place) return lowest;
    const component = stack.splice(place);
    for (const member of component) places.set(member, Number.POSITIVE_INFINITY);
    found.push(component);
    return Number.POSITIVE_INFINITY;
  }

  for (const node of nodes) visit(node);
  return found;
}
