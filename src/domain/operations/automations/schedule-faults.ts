import { Cron } from 'croner';
import { IANAZone } from 'luxon';
import { messageOf } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { Graph } from '../../ports/automations.js';
import { isLiteral } from './value-faults.js';

function cronFault(cron: string): string | undefined {
  try {
    return new Cron(cron).nextRun() ? undefined : 'it never comes';
  } catch (error) {
    return messageOf(error).replace(/^CronPattern: |\.$/g, '');
  }
}

/** Assumed: a schedule is a usual cron pattern, read in an IANA zone. */
export function scheduleFaults({ nodes, settings }: Graph): string[] {
  const faults: string[] = [];
  for (const { id, parameters } of [...nodes, { id: 'settings', parameters: settings }]) {
    const [cron, zone] = [textAt(parameters, 'cron'), textAt(parameters, 'timezone')];
    const fault = cron !== undefined && isLiteral(cron) && cronFault(cron);
    if (fault) faults.push(`${id}: the cron ${quote(cron)} is wrong: ${fault}.`);
    if (zone !== undefined && isLiteral(zone) && !IANAZone.isValidZone(zone))
      faults.push(`${id}: ${quote(zone)} is no time zone, such as Europe/Kyiv.`);
  }
  return faults;
}
