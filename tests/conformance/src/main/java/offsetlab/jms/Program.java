package offsetlab.jms;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import offsetlab.Await;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;

/** A script's connection as a JMS client: a transacted session stands for the unit of work. */
final class Program {
  /** Its two, and one that the JMS connection keeps for itself. */
  private static final int SESSIONS = 3;

  private record Cursor(QueueBrowser browser, Enumeration<?> messages) {}

  final Session unitOfWork;
  private final Session immediate;
  private final Artemis artemis;
  private final Connection connection;
  private final Map<String, Cursor> cursors = new HashMap<>();

  Program(Artemis artemis) throws JMSException {
    this.artemis = artemis;
    connection = artemis.connect();
    unitOfWork = connection.createSession(Session.SESSION_TRANSACTED);
    immediate = connection.createSession(Session.AUTO_ACKNOWLEDGE);
  }

  void put(String queue, String value, boolean syncpoint) throws JMSException {
    Session session = syncpoint ? unitOfWork : immediate;
    try (MessageProducer producer = session.createProducer(session.createQueue(queue))) {
      producer.send(session.createTextMessage(value));
    }
  }

  /** Null if there is no message. */
  TextMessage get(String queue, boolean syncpoint) throws JMSException {
    Session session = syncpoint ? unitOfWork : immediate;
    try (MessageConsumer consumer = session.createConsumer(session.createQueue(queue))) {
      return (TextMessage) consumer.receiveNoWait();
    }
  }

  /** Null if there is no message. */
  TextMessage browse(String queue, boolean first) throws JMSException {
    if (first && cursors.containsKey(queue)) {
      cursors.remove(queue).browser().close();
    }
    if (!cursors.containsKey(queue)) {
      QueueBrowser browser = immediate.createBrowser(immediate.createQueue(queue));
      cursors.put(queue, new Cursor(browser, browser.getEnumeration()));
    }
    Enumeration<?> messages = cursors.get(queue).messages();
    return messages.hasMoreElements() ? (TextMessage) messages.nextElement() : null;
  }

  void close() throws JMSException {
    connection.close();
  }

  /** Cuts the transport under the client, which sends no rollback and no close. */
  void crash() throws Exception {
    int others = artemis.sessionCount() - SESSIONS;
    ((ActiveMQConnection) connection).getSessionFactory().getConnection().getTransportConnection().close();
    Await.until(() -> artemis.sessionCount() == others);
  }
}
