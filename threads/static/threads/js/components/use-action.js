import { useState } from "../preact.js";

/** Runs requests for a component. `run` resolves to whether the work succeeded; `problem` says why not. */
export function useAction() {
  const [state, setState] = useState({ working: false, problem: null });

  async function run(work) {
    setState({ working: true, problem: null });
    try {
      await work();
      setState({ working: false, problem: null });
      return true;
    } catch (error) {
      setState({ working: false, problem: error.message });
      return false;
    }
  }

  return { ...state, run };
}
