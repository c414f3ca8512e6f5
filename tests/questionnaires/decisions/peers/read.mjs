// Reads [{xml, cases}] from standard input. For each model, prints dmn-moddle's warnings and what
// feelin makes of the tables for each case. Nothing here knows how the model was written.
import { readFileSync } from "node:fs";
import { DmnModdle } from "dmn-moddle";
import { evaluate, unaryTest } from "feelin";

async function read({ xml, cases }) {
  const { rootElement, warnings } = await new DmnModdle().fromXML(xml);
  const problems = warnings.map((warning) => warning.message);
  const nodes = new Map(rootElement.drgElement.map((node) => [`#${node.id}`, node]));
  const service = rootElement.drgElement.find((node) => node.$type === "dmn:DecisionService");

  function valueOf(result) {
    problems.push(...result.warnings.map((warning) => warning.message));
    return result.value;
  }

  function resolve(node, inputs) {
    if (node.$type === "dmn:InputData") {
      const given = inputs[node.name];
      return node.variable.typeRef === "date" ? valueOf(evaluate("date(given)", { given })) : given;
    }
    const needs = (node.informationRequirement ?? []).map((requirement) =>
      nodes.get((requirement.requiredInput ?? requirement.requiredDecision).href),
    );
    const context = Object.fromEntries(needs.map((need) => [need.name, resolve(need, inputs)]));
    const table = node.decisionLogic;
    if (table.hitPolicy !== "FIRST") problems.push(`${node.name} is no first-hit table`);
    const tested = (table.input ?? []).map((input) => valueOf(evaluate(input.inputExpression.text, context)));
    const fired = table.rule.find((rule) =>
      tested.every((value, column) => valueOf(unaryTest(rule.inputEntry[column].text, { ...context, "?": value }))),
    );
    return valueOf(evaluate(fired.outputEntry[0].text, context));
  }

  const questions = service.outputDecision.map(({ href }) => nodes.get(href));
  const outcomes = cases.map((inputs) =>
    Object.fromEntries(
      questions.map((question) => {
        const value = resolve(question, inputs);
        return [question.name, question.variable.typeRef === "date" ? String(value).slice(0, 10) : value];
      }),
    ),
  );
  return { problems, outcomes };
}

console.log(JSON.stringify(await Promise.all(JSON.parse(readFileSync(0, "utf8")).map(read))));
