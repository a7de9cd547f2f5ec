package offsetlab.kafka;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;

/** Takes one request to the broker on a connection of its own. */
final class SideChannel {
  private SideChannel() {}

  static AbstractResponse send(Node node, RequestHeader header, AbstractRequest request) throws IOException {
    try (var socket = new Socket(node.host(), node.port())) {
      ByteBuffer body = request.serializeWithHeader(header);
      var framed = ByteBuffer.allocate(Integer.BYTES + body.remaining()).putInt(body.remaining()).put(body);
      socket.getOutputStream().write(framed.array());
      var input = new DataInputStream(socket.getInputStream());
      return AbstractResponse.parseResponse(ByteBuffer.wrap(input.readNBytes(input.readInt())), header);
    }
  }
}
