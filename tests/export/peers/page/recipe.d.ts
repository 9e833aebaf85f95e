/** A snippet of the docs, which `render.ts` supplies. */
declare module "recipe" {
  export default function recipe(given: object): Promise<void>;
}
