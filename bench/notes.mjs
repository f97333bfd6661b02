const PARTS = ["scheduler", "exporter", "sidecar", "compactor", "tokenizer", "allocator", "uploader", "crawler"];
const FAULTS = ["deadlocks", "leaks sockets", "skips rows", "overflows", "stalls", "drops packets", "panics"];
const CHINESE_PARTS = ["调度器", "导出器", "压缩器", "分词器", "爬虫", "网关"];

/** Notes of a usual length, a quarter of them Chinese, with names that are nearly all different. Always the same. */
export function fillerNotes(count) {
  let state = 1;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const pick = (choices) => choices[below(choices.length)];
  const name = () => Array.from({ length: 4 }, () => pick("bdfgklmnprtvz") + pick("aiou")).join("");
  const chineseName = () => String.fromCharCode(...Array.from({ length: 4 }, () => 0x9500 + below(120)));
  return Array.from({ length: count }, (_, index) =>
    index % 4 === 3
      ? `${chineseName()}模块的${pick(CHINESE_PARTS)}在高峰期会卡住，需要先重启${chineseName()}节点再检查队列长度。`
      : `The ${name()} ${pick(PARTS)} ${pick(FAULTS)} when its queue is full, so restart ${name()} and check the error count first.`,
  );
}
