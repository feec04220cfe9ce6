import { useState } from "../base/preact.js";

/**
 * Runs requests for a component. `run` resolves to whether the work succeeded; `problem` says why not, until `forget`.
 * A component that outlives what its work is about names that as `subject`, and the problem goes with it.
 */
export function useAction(subject) {
  const [state, setState] = useState(/** @type {{working: boolean, problem: string | null, subject?: unknown}} */ ({ working: false, problem: null }));

  async function run(work) {
    setState({ working: true, problem: null });
    try {
      await work();
      setState({ working: false, problem: null });
      return true;
    } catch (error) {
      setState({ working: false, problem: error.message, subject });
      return false;
    }
  }

  const forget = () => setState((now) => (now.problem ? { ...now, problem: null } : now));
  return { working: state.working, problem: state.subject === subject ? state.problem : null, run, forget };
}
