import { useAnswer } from "../hooks.js";
import { isolated } from "../words.js";

/** A hook: the names of players known only by their ids, fit for a sentence. @param {readonly string[]} ids */
export function useNames(ids) {
  const { value } = useAnswer((client) => Promise.all(ids.map((id) => client.player(id))), [ids]);
  return ids.map((_, place) => isolated(value?.[place].name ?? "A player"));
}
