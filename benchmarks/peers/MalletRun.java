import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.topics.TopicInferencer;
import cc.mallet.types.Alphabet;
import cc.mallet.types.FeatureSequence;
import cc.mallet.types.Instance;
import cc.mallet.types.InstanceList;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.logging.Level;

/**
 * Trains MALLET through its library, so that the sweeps are timed without its import and its likelihoods.
 * Settings are system properties; the figures go to standard output as JSON.
 */
public class MalletRun {
  public static void main(String[] args) throws IOException {
    ParallelTopicModel.logger.setLevel(Level.WARNING);
    Alphabet words = new Alphabet();
    InstanceList corpus = read(System.getProperty("corpus"), words);
    int topics = Integer.getInteger("topics");
    ParallelTopicModel model = new ParallelTopicModel(topics, topics * real("alpha"), real("beta"));
    model.setRandomSeed(1);
    model.setNumIterations(Integer.getInteger("sweeps"));
    model.setOptimizeInterval(Integer.getInteger("optimize"));
    model.setBurninPeriod(2 * Integer.getInteger("optimize"));
    model.setTopicDisplay(0, 0);
    model.printLogLikelihood = false;
    model.addInstances(corpus);

    long start = System.nanoTime();
    model.estimate();
    double seconds = (System.nanoTime() - start) / 1e9;

    Path out = Path.of(System.getProperty("out"));
    writeModel(model, out);
    double inference = System.getProperty("infer") == null ? 0 : infer(model, words, out);
    System.out.printf("{\"seconds\": %s, \"inference_seconds\": %s}%n", seconds, inference);
  }

  static double real(String name) {
    return Double.parseDouble(System.getProperty(name));
  }

  static InstanceList read(String file, Alphabet words) throws IOException {
    InstanceList corpus = new InstanceList(words, null);
    try (var lines = Files.lines(Path.of(file))) {
      lines.forEach(
          line -> {
            int[] ids =
                Arrays.stream(line.split(" "))
                    .filter(word -> !word.isEmpty())
                    .mapToInt(words::lookupIndex)
                    .filter(id -> id >= 0)
                    .toArray();
            corpus.add(new Instance(new FeatureSequence(words, ids), null, null, null));
          });
    }
    return corpus;
  }

  static void writeModel(ParallelTopicModel model, Path out) throws IOException {
    model.printTypeTopicCounts(new File(out.toFile(), "counts.txt"));
    Files.writeString(
        out.resolve("priors.json"),
        "{\"alpha\": " + Arrays.toString(model.alpha) + ", \"beta\": " + model.beta + "}");
  }

  /** With the defaults of `mallet infer-topics`: 100 sweeps, thinning 10, burn-in 10. */
  static double infer(ParallelTopicModel model, Alphabet words, Path out) throws IOException {
    words.stopGrowth();
    InstanceList posts = read(System.getProperty("infer"), words);
    TopicInferencer inferencer = model.getInferencer();
    long nanoseconds = 0;
    try (DataOutputStream file = open(out.resolve("inferred.f32be"))) {
      for (Instance post : posts) {
        long start = System.nanoTime();
        double[] mix = inferencer.getSampledDistribution(post, 100, 10, 10);
        nanoseconds += System.nanoTime() - start;
        for (double share : mix) file.writeFloat((float) share);
      }
    }
    return nanoseconds / 1e9;
  }

  static DataOutputStream open(Path path) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path)));
  }
}
