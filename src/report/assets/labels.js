// The report's wording, in English and in Chinese. `{0}` stands for the first argument.
const labels = {
  heading: ["Topics", "主题报告"],
  summary: ["{0} topics · {1} words · {2} tokens · {3}", "{0} 个主题 · 词表 {1} 词 · 语料 {2} 词次 · {3}"],
  rising: ["Rising in the latest period, {0}", "最新一期（{0}）上升的主题"],
  nothingRising: ["No topic is much above its usual share.", "没有明显高于平时的主题。"],
  strongest: ["Strongest earlier bursts", "此前最强的热点"],
  burst: ["{0} of the posts, usually {1}", "占比 {0}，平时 {1}"],
  timeline: ["Share of the posts over time", "占比随时间的变化"],
  point: ["{0}: {1} of {2} posts", "{0}：占 {1}，共 {2} 条"],
  search: ["Search by word", "按词搜索"],
  sort: ["Sort the topics", "主题排序"],
  byShare: ["Largest share", "占比最大"],
  byNpmi: ["Highest NPMI", "NPMI 最高"],
  byWeakest: ["Lowest NPMI", "NPMI 最低"],
  byNumber: ["Number", "编号"],
  save: ["Save as CSV", "导出 CSV"],
  columns: ["Number, share, {0}likeliest words", "编号、占比、{0}高频词"],
  npmiColumn: ["NPMI, ", "NPMI、"],
  found: ["{0} of {1} topics have this word", "{1} 个主题中有 {0} 个含此词"],
  faded: ["{0} faded topics, with few of the latest posts", "{0} 个已淡出的主题（最新内容很少涉及）"],
  topic: ["Topic {0}", "主题 {0}"],
  ofTokens: ["{0} of all tokens", "占全部词次的 {0}"],
  frequent: ["Frequent", "高频"],
  distinctive: ["Distinctive", "独特"],
  slider: ["From frequent to distinctive words", "从高频词到独特词"],
  typical: ["Most typical documents", "最典型的内容"],
  typicalOf: ["Typical of {0}", "{0} 的典型内容"],
  inTopic: ["{0} in this topic", "{0} 属于此主题"],
  noDocuments: ["No document has this as its largest topic.", "没有以此为主要主题的内容。"],
  noCorpus: ["Give `adlda report` a corpus to see documents and NPMI.", "给 `adlda report` 提供语料，即可看到典型内容和 NPMI。"],
  categories: ["Categories", "类别"],
  ofPosts: ["{0} of the posts", "占内容的 {0}"],
  precision: ["precision {0}", "精确率 {0}"],
  recall: ["recall {0}", "召回率 {0}"],
  surest: ["Surest", "最有把握"],
  leastSure: ["Least sure", "最没把握"],
  confidence: ["confidence {0}", "置信度 {0}"],
  map: ["Map", "主题地图"],
  mapHelp: ["Topics that share words lie together. The area is the share.", "用词相近的主题彼此靠近，面积表示占比。"],
  review: ["To tidy up", "可以整理的主题"],
  duplicates: ["Near-duplicates:", "内容相近："],
  filler: ["Filler:", "缺少实际内容："],
  command: ["If you agree, this command fixes them:", "如果同意，可用这条命令整理："],
  training: ["Training", "训练过程"],
  sweep: ["sweep", "轮次"],
  likelihood: ["log-likelihood per token", "每词次的对数似然"],
  noCurves: ["The curves need the metrics.jsonl of the model's run.", "曲线需要训练目录中的 metrics.jsonl。"],
};
const say = (key, ...values) => labels[key][data.language === "zh" ? 1 : 0].replace(/\{(\d)\}/g, (_, index) => values[index]);
const percent = (share, digits = 2) => `${(100 * share).toFixed(digits)}%`;

document.documentElement.lang = data.language;
for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
for (const node of document.querySelectorAll("[data-label]")) node.setAttribute("aria-label", say(node.dataset.label));
byId("search").placeholder = say("search");
document.title = byId("heading").textContent = data.title || say("heading");
