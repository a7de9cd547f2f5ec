package offsetlab.spring;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.DefaultBinding;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** A running Spring application. Many can be started and closed in one JVM, one after another. */
record Application(ConfigurableApplicationContext context, ConsumerThreads threads) implements AutoCloseable {
  /** Throws whatever keeps Spring from starting. */
  static Application start(Configuration given, String brokers, Code.Work work) throws IOException {
    Path folder = Files.createTempDirectory("application");
    for (var file : given.files().entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    var environment = new StandardEnvironment();
    String system = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    // Boot knows variables by the end of this name. Under the usual one, a binder's own context would drop them.
    var variables = new SystemEnvironmentPropertySource("given-" + system, given.variables());
    environment.getPropertySources().replace(system, variables);

    boolean isStream = given.kind().equals("stream");
    var arguments =
        new ArrayList<>(
            List.of(
                "--spring.config.location=" + folder.toUri(),
                "--spring.kafka.bootstrap-servers=" + brokers,
                "--spring.cloud.stream.kafka.binder.brokers=" + brokers,
                "--spring.cloud.stream.function.autodetect=false",
                "--conformance.topic=" + given.topic()));
    if (isStream) {
      arguments.add("--spring.cloud.function.definition=" + String.join(";", given.code()));
    }
    if (given.profiles() != null) {
      arguments.add("--spring.profiles.active=" + given.profiles());
    }
    var builder = new SpringApplicationBuilder(isStream ? Code.Functions.class : Code.Boot.class);
    if (given.code().contains("consumer")) {
      builder.sources(Code.Listener.class);
    }
    var threads = new ConsumerThreads();
    return new Application(
        builder
            .listeners(threads)
            .environment(environment)
            .initializers(context -> context.getBeanFactory().registerSingleton("work", work))
            .web(WebApplicationType.NONE)
            .bannerMode(Banner.Mode.OFF)
            .registerShutdownHook(false)
            .run(arguments.toArray(String[]::new)),
        threads);
  }

  /** The channel adapter of each input binding, and the message handler of each output binding. */
  Map<String, Object> endpoints() {
    BindingService service = context.getBean(BindingService.class);
    Map<String, Object> endpoints = new TreeMap<>();
    for (String name : service.getConsumerBindingNames()) {
      endpoints.put(name, endpoint(service.getConsumerBindings(name).get(0)));
    }
    for (String name : service.getProducerBindingNames()) {
      endpoints.put(name, endpoint(service.getProducerBinding(name)));
    }
    return endpoints;
  }

  private static Object endpoint(Binding<?> binding) {
    if (!(binding instanceof DefaultBinding)) {
      throw new IllegalStateException("The binder keeps trying a binding: " + field(binding, "error"));
    }
    return field(binding, "lifecycle");
  }

  /** Spring has no getter for much of what it has decided. */
  static Object field(Object owner, String path) {
    return new DirectFieldAccessor(owner).getPropertyValue(path);
  }

  @Override
  public void close() {
    context.close();
  }
}
