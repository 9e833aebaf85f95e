import { type Reply, type Request, run } from "./modules.js";

export type Message = { share: number } | { code: string; message: string } | Reply;

const post = (message: Message, transfer: Transferable[] = []) => self.postMessage(message, { transfer });

self.onmessage = ({ data }: MessageEvent<Request>) => {
  let told = -1;
  const progress = (share: number) => {
    if (share === 1 || share >= told + 0.01) post({ share: (told = share) });
    return false;
  };
  run(data, (url) => fetch(url), progress).then(
    (reply) => post(reply, reply.files.map(([, bytes]) => bytes.buffer)),
    ({ code = "internal", message }) => post({ code, message }),
  );
};
