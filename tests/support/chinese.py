"""Made-up Chinese posts: common words in random order, and names that no dictionary has."""

import random

LISTED = (
    "足球 比赛 球队 冠军 教练 银行 利率 股票 市场 投资 医院 医生 护士 病人 治疗 电影 导演 演员 音乐 观众 学校 老师 "
    "学生 考试 大学 火锅 面包 咖啡 水果 蔬菜 汽车 飞机 火车 机场 道路 电脑 手机 软件 网络 游戏"
)
WORDS = LISTED.split()


def posts(count, names=(), seed=1):
    """A third of them have one of the names."""
    generator = random.Random(seed)
    lines = []
    for _ in range(count):
        words = generator.sample(WORDS, 8)
        if names and generator.random() < 1 / 3:
            words.insert(generator.randint(1, 7), generator.choice(names))
        lines.append("".join(words))
    return lines
