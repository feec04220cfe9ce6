import { toast } from "./toast.js";

/** Runs the work of a control that has no room of its own for an error. */
export async function toastFailure(work) {
  try {
    await work();
  } catch (error) {
    toast(error.message);
  }
}
