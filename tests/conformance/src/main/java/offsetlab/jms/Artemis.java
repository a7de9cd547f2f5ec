package offsetlab.jms;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.Queue;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Apache Artemis in this JVM, set up to be as much like an MQ queue manager as it can be. */
public final class Artemis {
  /** No client buffers messages, and every call waits for the broker's answer. */
  private final ActiveMQConnectionFactory factory =
      new ActiveMQConnectionFactory(
          "vm://0?consumerWindowSize=0&blockOnAcknowledge=true&blockOnNonDurableSend=true&callTimeout=300000");

  private final ActiveMQServer server;

  public Artemis() throws Exception {
    var configuration = new ConfigurationImpl();
    configuration
        .setPersistenceEnabled(false)
        .setSecurityEnabled(false)
        .setJMXManagementEnabled(false)
        .setCriticalAnalyzer(false)
        .addAcceptorConfiguration("in-vm", "vm://0")
        // A queue manager redelivers without limit.
        .addAddressSetting("#", new AddressSettings().setMaxDeliveryAttempts(-1));
    server = new EmbeddedActiveMQ().setConfiguration(configuration).start().getActiveMQServer();
  }

  Queue createQueue(String name) throws Exception {
    return server.createQueue(QueueConfiguration.of(name).setRoutingType(RoutingType.ANYCAST));
  }

  Connection connect() throws JMSException {
    Connection connection = factory.createConnection();
    connection.start();
    return connection;
  }

  int sessionCount() {
    return server.getSessions().size();
  }
}
