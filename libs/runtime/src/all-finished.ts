/** `Promise.all`, but it waits for all, so that nothing is still running when the first failure is thrown. */
export async function allFinished<Work extends readonly unknown[] | []>(work: Work) {
  await Promise.allSettled(work);
  return Promise.all(work);
}
