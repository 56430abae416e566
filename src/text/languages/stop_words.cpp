#include "text/languages/stop_words.h"

#include "base/white_space.h"

namespace adlda {

std::string_view english_stop_words() {
  return
      // Determiners and quantifiers.
      "a an the this that these those some any no none each every either neither both all another other "
      "others such same own few many much more most less least several enough "
      // Pronouns.
      "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself "
      "she her hers herself it its itself they them their theirs themselves one ones someone something "
      "somebody anyone anything anybody everyone everything everybody nobody nothing who whom whose which "
      "what whoever whatever whichever "
      // Prepositions.
      "about above across after against along among around as at before behind below beside besides between "
      "beyond by despite down during except for from in inside into like near of off on onto out outside "
      "over per since through throughout till to toward towards under unlike until up upon via with within "
      "without "
      // Conjunctions.
      "and or nor but yet so if unless because although though while whereas whether than when whenever "
      "where wherever why how however therefore thus hence otherwise moreover "
      // Auxiliaries and light verbs.
      "am is are was were be been being do does did done doing have has had having can cannot could may "
      "might must shall should will would ought get gets got let "
      // Contractions.
      "i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd "
      "she'll it's it'll they're they've they'd they'll that's there's here's what's who's let's isn't "
      "aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't couldn't won't wouldn't "
      "shouldn't mustn't "
      // Adverbs.
      "not also too very quite rather just only even still already again ever never always often sometimes "
      "usually now then here there once almost perhaps maybe really else instead indeed yes oh "
      // Abbreviations and stray letters.
      "etc eg ie vs b c d e f g h j k l m n o p q r s t u v w x y z ";
}

// ICU's dictionary holds many short phrases, such as 我的 and 这是, so those are listed beside the words.
std::string_view chinese_stop_words() {
  return
      // Particles and interjections.
      "的 地 得 之 者 儿 所 了 着 过 们 吗 呢 吧 啊 呀 哇 啦 哦 噢 喔 嘛 么 呗 哟 呦 哈 嘿 嘻 呵 嗯 唉 哎 "
      "咯 喽 哒 滴 耶 额 呃 诶 咦 哼 嗷 呜 呐 噻 捏 哈哈 哈哈哈 哈哈哈哈 呵呵 嘿嘿 嘻嘻 哎呀 呜呜 啊啊 "
      "啊啊啊 的话 而已 罢了 似的 等 等等 "
      // Pronouns and demonstratives.
      "我 你 您 他 她 它 俺 咱 偶 我们 你们 他们 她们 它们 咱们 自己 自 己 大家 别人 人家 本人 各位 彼此 这 "
      "那 此 其 该 某 各 每 本 另 这个 那个 这些 那些 这里 那里 这儿 那儿 这边 那边 这样 那样 这么 那么 "
      "这种 那种 这次 那次 这位 这时 那时 如此 其他 其它 其中 其余 另外 每个 每次 各种 某些 有些 有的 有人 "
      "一切 所有 任何 全部 整个 "
      // Question words.
      "谁 啥 哪 咋 何 几 什么 什么样 怎么 怎样 怎么样 怎么办 如何 为何 为啥 为什么 哪里 哪儿 哪个 哪些 多少 "
      "是否 是不是 有没有 能不能 难道 到底 究竟 "
      // Prepositions and localisers.
      "在 像 于 从 向 往 对 把 被 给 让 叫 为 以 比 跟 同 由 按 据 将 至 到 当 离 用 对于 关于 由于 为了 "
      "除了 根据 按照 通过 经过 随着 作为 至于 自从 直到 截至 来自 上 下 中 里 内 外 前 后 间 时 边 之前 "
      "之后 之间 之中 之一 以前 以后 以上 以下 以来 以及 里面 上面 下面 时候 左右 "
      // Conjunctions.
      "和 与 及 或 而 且 并 但 却 则 若 如 因 虽 即 便 或者 或是 还是 而且 并且 但是 可是 不过 然而 只是 "
      "而是 因为 所以 因此 于是 然后 如果 要是 假如 即使 就算 哪怕 虽然 尽管 无论 不管 不论 只要 只有 除非 "
      "否则 不然 不但 不仅 甚至 既然 同时 此外 比如 例如 总之 还有 从而 以便 "
      // The copula, auxiliaries and light verbs.
      "是 有 没 无 非 不 别 未 勿 会 能 要 可 应 想 敢 愿 需 来 去 说 做 看 出 起 使 成 请 搞 弄 没有 不是 "
      "就是 可以 可能 能够 应该 应当 需要 必须 不能 不会 不要 不用 不得 不可 不想 不了 不到 只能 进行 成为 "
      "起来 出来 下来 下去 过来 觉得 知道 看到 看看 "
      // Adverbs.
      "就 都 也 还 又 再 才 只 仅 很 太 最 更 挺 真 好 多 少 大 小 已 曾 刚 正 总 越 先 全 均 共 约 仍 超 "
      "蛮 已经 曾经 正在 刚刚 刚才 马上 立即 终于 一直 一定 一起 一样 一般 总是 经常 常常 仍然 依然 非常 "
      "十分 特别 比较 更加 越来越 有点 真的 真是 其实 确实 实在 当然 果然 居然 竟然 原来 本来 反正 几乎 "
      "也许 或许 大概 好像 似乎 根本 完全 简直 绝对 再次 多么 现在 目前 最后 很多 许多 好多 更多 不少 "
      // Numerals, classifiers and units of time.
      "一 二 两 三 四 五 六 七 八 九 十 百 千 万 亿 零 半 第 个 位 只 些 点 次 种 件 条 张 名 份 场 年 月 "
      "日 号 天 分 一个 两个 三个 几个 一些 一点 一下 一次 一种 一位 一名 一只 一条 一张 一件 一场 一份 "
      "一句 一片 一天 几天 第一 第二 "
      // Phrases of the above.
      "我的 你的 他的 她的 它的 我是 你是 他是 她是 这是 那是 也是 都是 又是 才是 的是 我在 你在 他在 都在 "
      "也在 还在 是在 就在 我要 你要 也要 还要 都要 就要 我想 我也 我就 我都 我不 我有 我说 你说 他说 我会 "
      "也有 都有 就有 也不 都不 就不 还不 也没 都没 还没 就会 都会 也会 才能 就能 都能 也能 还能 的人 的事 "
      "来了 去了 到了 有了 好了 了吧 了吗 了一 上的 中的 里的 好的 大的 来的 到的 说的 做的 为的 会有 并不 "
      "不再 不太 很好 很大 最好 太多 来说 来看 这就是 有一 是一 让我 给我 对我 在这 到时 人的 多的 不在 "
      "不好 而不 "
      // Traditional forms.
      "們 個 這 那麼 這麼 這個 這樣 這些 這是 我們 你們 他們 什麼 怎麼 為 為了 因為 於 與 從 對 給 讓 將 會 "
      "還 還是 還有 沒 沒有 來 說 過 著 嗎 後 裡 時 時候 已經 現在 一個 應該 雖然 然後 ";
}

std::string_view chinese_filler_words() {
  return
      // Short phrases of function words.
      "这是 那是 不会 不是 也许 就是说 也就是说 一个个 一次次 一点点 有点儿 一会 一会儿 一下子 这下 这点 "
      "这条 这张 这件 这段 这场 这位 这家 "
      "这一 那天 每天 每年 每次 每日 每个人 所有人 别的 个人 一家 一年 两天 三天 两年 一月 一周 一段 一块 "
      "一把 一群 一批 一部 一下下 一边 "
      "一路 一起来 第一次 第二天 第三 下次 上次 多次 几个月 个月 多年 很久 好久 什么的 干嘛 干什么 怎么回事 "
      "怎么了 好好 好吧 好不好 "
      "是因为 不至于 不止 不够 不必 不行 不知 不让 不敢 不住 不得不 不得了 没什么 没想到 没事 没人 没法 "
      "有没有 有所 有着 有关 还好 还要 还会 "
      "将会 只好 以为 认为 得到 受到 感到 想到 听到 说到 做到 遇到 看见 看着 看来 看起来 看出 听说 据说 说说 "
      "想想 想要 想着 "
      "出去 回来 回去 上来 上去 过去 进来 进去 出现 发生 "
      // Adverbs and conjunctions.
      "真的是 真心 真正 实际上 基本 基本上 肯定 的确 毕竟 反而 却是 倒是 总算 从来 永远 始终 随时 及时 赶紧 "
      "赶快 立刻 突然 忽然 逐渐 "
      "慢慢 渐渐 不断 继续 重新 尤其 相当 极其 稍微 至少 尽量 千万 务必 到处 处处 一共 分别 各自 互相 相互 "
      "顺便 直接 仅仅 明明 "
      "原本 其次 首先 接着 随后 后来 当时 此时 此前 如今 至今 今后 以此 因而 为此 对此 就此 与此同时 否则 "
      "要么 加上 包括 "
      // Words of any post, whatever its subject.
      "今天 昨天 明天 今日 昨日 今年 去年 近日 日前 最近 当天 时间 事情 东西 地方 样子 方面 情况 感觉 希望 "
      "开始 表示 相关 "
      // Laughter and sighs.
      "哈哈哈哈哈 哈哈哈哈哈哈 啊啊啊啊 呜呜呜 嘿嘿嘿 哎哟 哎呦 天哪 天呐 卧槽 我靠 我去 尼玛 ";
}

const Vocabulary& function_words() {
  static const Vocabulary& words = *[] {  // Never freed: a thread may still use it at exit.
    auto* const all = new Vocabulary;
    std::vector<std::string_view> listed;
    for (const std::string_view list : {english_stop_words(), chinese_stop_words()}) {
      split_fields(list, listed);
      for (const std::string_view word : listed) all->add(word);
    }
    return all;
  }();
  return words;
}

}  // namespace adlda
